import { join } from "node:path";
import { lstat } from "../../base/files.ts";
import { run } from "../../base/programs.ts";
import type { Account, Autostart, Registration } from "../contract/autostart.ts";
import { plist } from "./plist.ts";

const LABEL = "com.aht.watcher";
/** `bootout` returns before launchd has let go of the label, and until then `bootstrap` fails. */
const LETTING_GO_MS = 15_000;

export function autostarts({ home, env }: Account): Autostart[] {
  const fileOf = (label: string) => join(home, "Library", "LaunchAgents", `${label}.plist`), place = fileOf(LABEL);
  const domain = `gui/${Deno.uid()}`;
  const unload = (label: string): Registration => ({
    command: ["launchctl", "bootout", `${domain}/${label}`],
    optional: true,
  });
  return [{
    kind: "launchd",
    label: "LaunchAgent",
    place,
    isInstalled: () => lstat(place) !== undefined,
    // Until the user has logged in at the screen, as over ssh, the domain does not exist.
    isUsable: async () => (await run(["launchctl", "print", domain], { env, timeoutMs: 10_000 })).ok,
    text: (launcher) =>
      plist({
        Label: LABEL,
        ProgramArguments: [launcher, "watch", "--supervised"],
        RunAtLoad: true,
        KeepAlive: { SuccessfulExit: false },
        AbandonProcessGroup: true,
        // Without it, reading a marker that iCloud has evicted fails, and its project seems out of reach.
        MaterializeDatalessFiles: true,
      }),
    // launchd remembers a label that was ever disabled, and refuses to load it.
    enable: () => [{ command: ["launchctl", "enable", `${domain}/${LABEL}`], optional: true }],
    start: () => [unload(LABEL), { command: ["launchctl", "bootstrap", domain, place], patienceMs: LETTING_GO_MS }],
    disable: [unload(LABEL)],
    superseded: ["com.aht.notices", "com.aht.tray"].map((label) => ({ file: fileOf(label), disable: unload(label) })),
  }];
}
