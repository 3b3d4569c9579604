import { join } from "node:path";
import { findProgram } from "../../base/programs.ts";
import { lineFor } from "../../base/shells.ts";
import type { Account } from "../contract/autostart.ts";
import type { Entrances, MenuEntries, MenuItem } from "../contract/folder_menus.ts";
import { SIGNATURE } from "../launchers.ts";
import { dataHome } from "./data_folders.ts";

/** Nautilus and its descendants list scripts, and run one in the open folder with the chosen names, if any. */
export function menuEntries(account: Account, items: readonly MenuItem[], { launcher }: Entrances): MenuEntries[] {
  const data = dataHome(account), settings = account.platform.appDataFolder;
  return [["Nautilus", data], ["Nemo", data], ["Caja", settings]].map(([fileManager, parent]) => {
    const program = fileManager.toLowerCase(), place = join(parent, program, "scripts");
    const files = items.map(({ label, args }) => ({
      path: join(place, label),
      text: `#!/bin/sh\n# ${SIGNATURE}.\nexec ${lineFor("bash", [launcher, ...args])} "\${@:-.}"\n`,
      mode: 0o755,
    }));
    return { fileManager, place, isUsable: findProgram(program, account.env) !== undefined, files };
  });
}
