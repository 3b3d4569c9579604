import type { Account } from "../contract/autostart.ts";
import type { Entrances, MenuEntries, MenuItem } from "../contract/folder_menus.ts";
import { addValue, deletion, hasRegistry, showValue } from "./registry.ts";

const KEY = "HKCU\\Software\\Classes\\Directory\\shell\\aht";

/** A submenu of Explorer's. It runs the program itself: cmd would read `%NAME%` in a folder's name as a variable. */
export function menuEntries(account: Account, items: readonly MenuItem[], { program }: Entrances): MenuEntries[] {
  const add = items.flatMap(({ name, label, args }, i) => {
    const key = `${KEY}\\shell\\${i + 1}-${name}`;
    const line = [...program, ...args].map((word) => `"${word.replaceAll("%", "%%")}"`).join(" ");
    return [addValue(key, ["/v", "MUIVerb"], label), addValue(`${key}\\command`, ["/ve"], `${line} "%V"`)];
  });
  return [{
    fileManager: "Explorer",
    place: KEY,
    isUsable: hasRegistry(account),
    files: [],
    registry: {
      isInstalled: () => showValue(account, KEY, ["/v", "MUIVerb"]).includes("MUIVerb"),
      add: [addValue(KEY, ["/v", "MUIVerb"], "aht"), addValue(KEY, ["/v", "SubCommands"], ""), ...add],
      remove: [{ ...deletion(KEY), optional: true }],
    },
  }];
}
