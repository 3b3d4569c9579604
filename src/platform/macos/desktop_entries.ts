import { join } from "node:path";
import { lstat } from "../../base/files.ts";
import { findProgram } from "../../base/programs.ts";
import { lineFor } from "../../base/shells.ts";
import type { DesktopEntries } from "../contract/desktop_entries.ts";
import { APP_ID } from "../double_click.ts";
import { plist } from "./plist.ts";

/** Not `com.aht.tray`, which is the earlier aht's and is taken out by every install. */
const LABEL = "com.aht.menubar";
/** Its own, so that Launch Services never hands a link to the `aht.app` of a release, which could not read it. */
const LINKS_ID = `${APP_ID}.links`;
const SERVICES = "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support";

const INFO = [
  ["CFBundleIdentifier", "-string", LINKS_ID],
  ["CFBundleURLTypes", "-json", JSON.stringify([{ CFBundleURLName: LINKS_ID, CFBundleURLSchemes: ["aht"] }])],
  ["LSUIElement", "-bool", "true"],
];

/** A link comes as an Apple event, not as an argument, so the app is an AppleScript applet. */
function appletSource(launcher: string[]): string {
  const start = `"${lineFor("bash", [...launcher, "link", "--detach", "--"]).replace(/["\\]/g, "\\$&")} "`;
  return `on run
  do shell script ${start}
end run

on open location address
  do shell script ${start} & quoted form of address
end open location
`;
}

export const entries: DesktopEntries = {
  trayLogin({ home }, { launcher }) {
    const place = join(home, "Library", "LaunchAgents", `${LABEL}.plist`);
    const text = plist({
      Label: LABEL,
      ProgramArguments: [...launcher, "tray"],
      RunAtLoad: true,
      LimitLoadToSessionType: "Aqua",
      AbandonProcessGroup: true,
      MaterializeDatalessFiles: true,
      AssociatedBundleIdentifiers: [LINKS_ID],
    });
    const files = [{ path: place, text: (on: boolean) => on ? text : undefined }];
    return { place, isInstalled: () => lstat(place) !== undefined, files, enable: [], disable: [] };
  },
  links({ dataFolder, env }, { launcher }) {
    const place = join(dataFolder, "aht.app"), source = join(dataFolder, "bin", "links.applescript");
    const info = join(place, "Contents", "Info.plist");
    const lsregister = findProgram("lsregister", env) ?? join(SERVICES, "lsregister");
    const remove = { command: ["/bin/rm", "-rf", place] };
    return {
      place,
      isInstalled: () => lstat(place) !== undefined,
      isCurrent: () => lstat(join(place, "Contents", "_CodeSignature")) !== undefined,
      files: [{ path: source, text: (on) => on ? appletSource(launcher) : undefined }],
      enable: [
        remove,
        { command: ["osacompile", "-o", place, source] },
        ...INFO.map((entry) => ({ command: ["plutil", "-replace", ...entry, info] })),
        // The changes have broken the signature that the compiler gave it.
        { command: ["codesign", "--force", "--sign", "-", place] },
        { command: [lsregister, "-f", place] },
      ],
      disable: [{ command: [lsregister, "-u", place], optional: true }, remove],
    };
  },
  hasDesktop: ({ env }) => findProgram("osacompile", env) !== undefined,
  opener: "open",
};
