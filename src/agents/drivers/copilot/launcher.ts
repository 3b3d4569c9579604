import type { Intent, Launcher } from "../../contract/agent.ts";

export const launcher: Launcher = {
  command,
  switches: ["--allow-all", "--allow-all-tools", "--allow-all-paths", "--yolo"],
  options: ["--model", "--agent", "--add-dir"],
  editFlags: ["--allow-tool=write"],
};

/** Always by id: `--continue` falls back to the newest session of any folder. */
function command(intent: Intent): string[] {
  return [
    "copilot",
    ...intent.session ? [`--resume=${intent.session}`] : [],
    ...intent.prompt ? [`${intent.do === "headless" ? "--prompt" : "--interactive"}=${intent.prompt}`] : [],
  ];
}
