import { join } from "node:path";
import { lstat } from "../../base/files.ts";
import type { DesktopEntries, DesktopEntry } from "../contract/desktop_entries.ts";
import { SIGNATURE } from "../launchers.ts";
import { dataHome } from "./data_folders.ts";
import { hasDisplay } from "./dialogs.ts";

const TYPE = "x-scheme-handler/aht", APP = "aht.desktop", SECTION = "[Default Applications]";
const ESCAPES: Record<string, string> = { "\\": "\\\\\\\\", "%": "%%", "\n": "\\n" };

/** A plain word stays bare, because `xdg-open` outside the large desktops does not take quotes off. */
export function execWord(word: string): string {
  return /^[\w/.=+-]+$/.test(word)
    ? word
    : `"${word.replace(/["`$\\%\n]/g, (sign) => ESCAPES[sign] ?? `\\\\${sign}`)}"`;
}

function entryAt(place: string, command: string[], rest: string, ...files: DesktopEntry["files"]): DesktopEntry {
  const text = `# ${SIGNATURE}.
[Desktop Entry]
Type=Application
Name=aht
Comment=The history of your coding agents
Icon=document-open-recent
Terminal=false
Exec=/usr/bin/env ${command.map(execWord).join(" ")} ${rest}
`;
  return {
    place,
    isInstalled: () => lstat(place) !== undefined,
    files: [{ path: place, text: (on) => on ? text : undefined }, ...files],
    enable: [],
    disable: [],
  };
}

/** `mimeapps.list` with or without aht's line. Another program that the user has chosen for the links stays. */
function withDefault(on: boolean, present: string | undefined): string | undefined {
  const text = present ?? "", eol = text.includes("\r\n") ? "\r\n" : "\n", line = `${TYPE}=${APP}`;
  if (!on) {
    const rest = text.replace(`${SECTION}${eol}${line}${eol}`, (ours, at) => at + ours.length < text.length ? ours : "")
      .replace(new RegExp(`^${line};?(\\r?\\n|$)`, "gm"), "");
    return rest === text ? present : rest || undefined;
  }
  if (text.includes(`${TYPE}=`)) return text;
  if (text.includes(SECTION)) return text.replace(SECTION, SECTION + eol + line);
  return `${text}${text === "" || text.endsWith("\n") ? "" : eol}${SECTION}${eol}${line}${eol}`;
}

export const entries: DesktopEntries = {
  trayLogin: ({ platform }, { launcher }) =>
    entryAt(join(platform.appDataFolder, "autostart", "aht-tray.desktop"), launcher, "tray"),
  links: ({ platform, home, env }, { launcher }) =>
    entryAt(
      join(dataHome({ home, env }), "applications", APP),
      launcher,
      `link -- %u\nMimeType=${TYPE};\nCategories=Development;`,
      { path: join(platform.appDataFolder, "mimeapps.list"), text: withDefault },
    ),
  hasDesktop: ({ env }) => hasDisplay(env) || Boolean(env.XDG_CURRENT_DESKTOP),
  opener: "xdg-open",
};
