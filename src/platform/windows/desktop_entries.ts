import type { DesktopEntries } from "../contract/desktop_entries.ts";
import { addValue, deletion, hasRegistry, RUN_KEY, showValue } from "./registry.ts";

const TRAY = "aht-tray";
const SCHEME = "HKCU\\Software\\Classes\\aht", OPEN = `${SCHEME}\\shell\\open\\command`;

const lineOf = (command: string[]): string => command.map((word) => `"${word}"`).join(" ");

export const entries: DesktopEntries = {
  trayLogin: (account, { launcher }) => ({
    place: `${RUN_KEY}\\${TRAY}`,
    isInstalled: () => showValue(account, RUN_KEY, ["/v", TRAY]).includes(TRAY),
    files: [],
    enable: [addValue(RUN_KEY, ["/v", TRAY], `${lineOf(launcher)} tray --detach`)],
    disable: [deletion(RUN_KEY, ["/v", TRAY])],
  }),
  links(account, { direct }) {
    // Never through the launcher: cmd would run what follows a quote and an ampersand in a link.
    const line = `${lineOf(direct).replaceAll("%", "%%")} link --detach -- "%1"`;
    return {
      place: SCHEME,
      isInstalled: () => showValue(account, OPEN, ["/ve"]).includes("REG_SZ"),
      isCurrent: () => showValue(account, OPEN, ["/ve"]).includes(line),
      files: [],
      enable: [
        addValue(SCHEME, ["/ve"], "URL:aht"),
        addValue(SCHEME, ["/v", "URL Protocol"], ""),
        addValue(OPEN, ["/ve"], line),
      ],
      disable: [deletion(SCHEME)],
    };
  },
  hasDesktop: hasRegistry,
  opener: "explorer.exe",
};
