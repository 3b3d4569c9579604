import { join } from "node:path";
import { lstat } from "../../base/files.ts";
import { run } from "../../base/programs.ts";
import type { Account, Autostart, Registration } from "../contract/autostart.ts";
import { execWord } from "./desktop_entries.ts";
import { SIGNATURE } from "../launchers.ts";
import { hasDisplay } from "./dialogs.ts";

const UNIT = "aht-watcher.service";

const systemctl = (...args: string[]): Registration => ({ command: ["systemctl", "--user", ...args] });

/** As an argument, not as the program: systemd refuses a program whose path has a quote or a backslash. */
function unitWord(word: string): string {
  return `"${word.replace(/[\\"]/g, "\\$&").replace(/[%$]/g, "$&$&").replaceAll("\n", "\\n")}"`;
}

export function autostarts({ platform, env }: Account): Autostart[] {
  const unit = join(platform.appDataFolder, "systemd", "user", UNIT);
  const entry = join(platform.appDataFolder, "autostart", "aht-watcher.desktop");
  return [{
    kind: "systemd",
    label: "systemd user service",
    place: unit,
    isInstalled: () => lstat(unit) !== undefined,
    isUsable: async () => (await run(systemctl("show-environment").command, { env, timeoutMs: 10_000 })).ok,
    // Only the main process is ended, so that a stop does not take down an agent's server that a relink has started.
    text: (launcher) =>
      `# ${SIGNATURE}.
[Unit]
Description=aht: keeps coding agents' history with moved projects

[Service]
ExecStart=/bin/sh ${unitWord(launcher)} watch --supervised
Restart=on-failure
RestartSec=2
RestartPreventExitStatus=3
KillMode=process

[Install]
WantedBy=default.target
`,
    enable: () => [systemctl("daemon-reload"), systemctl("enable", UNIT)],
    start: () => [systemctl("restart", UNIT)],
    disable: [{ ...systemctl("disable", "--now", UNIT), optional: true }],
  }, {
    kind: "xdg-autostart",
    label: "desktop autostart entry",
    place: entry,
    isInstalled: () => lstat(entry) !== undefined,
    isUsable: () => Promise.resolve(hasDisplay(env) || Boolean(env.XDG_CURRENT_DESKTOP)),
    text: (launcher) =>
      `# ${SIGNATURE}.
[Desktop Entry]
Type=Application
Name=aht watcher
Comment=Keeps coding agents' history with moved projects
Exec=/bin/sh ${execWord(launcher)} watch --detach
Terminal=false
`,
    enable: () => [],
    disable: [],
  }];
}
