import { join, resolve } from "node:path";
import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { findProgram, mustRun } from "../../base/programs.ts";
import type { TerminalWindows } from "../contract/terminal_windows.ts";

/** These take the program as an argument. Terminal and the others open a `.command` file as a document. */
const ARGUMENTS = new Map([["alacritty", ["-e"]], ["ghostty", ["-e"]], ["kitty", []], ["wezterm", ["start", "--"]]]);

const APP_FOLDERS = ["/Applications", "/Applications/Utilities", "/System/Applications/Utilities"];

export const terminalWindows: TerminalWindows = {
  installed: (env) => !env.SSH_CONNECTION && findProgram("open", env) ? ["Terminal"] : [],
  has(app, env) {
    const folders = [...APP_FOLDERS, join(env.HOME ?? "/", "Applications")];
    const bundle = `${app.replace(/\.app\/?$/i, "")}.app`;
    return folders.some((folder) => attempt(() => stat(resolve(folder, bundle))));
  },
  async open(app, { script }, env) {
    const before = ARGUMENTS.get(app.toLowerCase().replace(/\.app$/, ""));
    await mustRun(["open", ...before ? ["-n", "-a", app, "--args", ...before] : ["-a", app], script()], { env });
  },
};
