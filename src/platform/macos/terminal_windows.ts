import { findProgram, mustRun } from "../../base/programs.ts";
import type { TerminalWindows } from "../contract/terminal_windows.ts";

/** These take the program as an argument. Terminal and the others open a `.command` file as a document. */
const ARGUMENTS = new Map([["alacritty", ["-e"]], ["ghostty", ["-e"]], ["kitty", []], ["wezterm", ["start", "--"]]]);

export const terminalWindows: TerminalWindows = {
  installed: (env) => !env.SSH_CONNECTION && findProgram("open", env) ? ["Terminal"] : [],
  async open(app, { script }, env) {
    const before = ARGUMENTS.get(app.toLowerCase().replace(/\.app$/, ""));
    await mustRun(["open", ...before ? ["-n", "-a", app, "--args", ...before] : ["-a", app], script()], { env });
  },
};
