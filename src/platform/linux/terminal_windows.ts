import { basename, isAbsolute } from "node:path";
import { Failure } from "../../base/errors.ts";
import { findProgram, isExecutable } from "../../base/programs.ts";
import { startDetached } from "../detached.ts";
import type { Environment } from "../../base/typed_path.ts";
import type { TerminalWindows } from "../contract/terminal_windows.ts";
import { hasDisplay } from "./dialogs.ts";

/** What each takes before the program to run. The first two stand for the desktop's own choice. */
const APPS = new Map([
  ["xdg-terminal-exec", []],
  ["x-terminal-emulator", ["-e"]],
  ["ptyxis", ["--"]],
  ["gnome-terminal", ["--"]],
  ["kgx", ["--"]],
  ["konsole", ["-e"]],
  ["xfce4-terminal", ["-x"]],
  ["mate-terminal", ["-x"]],
  ["terminator", ["-x"]],
  ["ghostty", ["-e"]],
  ["kitty", []],
  ["wezterm", ["start", "--"]],
  ["alacritty", ["-e"]],
  ["foot", []],
  ["xterm", ["-e"]],
]);

export const terminalWindows: TerminalWindows = {
  installed(env) {
    if (!hasDisplay(env)) return [];
    return [...new Set([env.TERMINAL ?? "", ...APPS.keys()])].filter((app) => app && findProgram(app, env));
  },
  has: (app, env) => programOf(app, env) !== undefined,
  open(app, { script }, env) {
    const program = programOf(app, env);
    if (!program) throw new Failure(`The terminal ${app} is not on the PATH. Correct the setting terminal_app.`);
    if (!hasDisplay(env)) throw new Failure(`There is no desktop for ${app} to open on.`);
    startDetached([program, ...APPS.get(basename(program)) ?? ["-e"], script()], { env });
  },
};

function programOf(app: string, env: Environment): string | undefined {
  if (isAbsolute(app)) return isExecutable(app) ? app : undefined;
  return findProgram(app, env) ?? findProgram(app.toLowerCase(), env);
}
