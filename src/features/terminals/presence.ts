// What can be told of the terminals without starting a program.
import { join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { list, stat } from "../../base/files.ts";
import { findProgram } from "../../base/programs.ts";
import { type Environment, type Place, realPath } from "../../base/typed_path.ts";

/** launchd gives the watcher a PATH without the package managers' folders. */
export function tmuxProgram(env: Environment): string | undefined {
  const more = env.XPC_SERVICE_NAME ? ":/opt/homebrew/bin:/usr/local/bin:/opt/local/bin" : "";
  return findProgram("tmux", { PATH: (env.PATH ?? "") + more });
}

/** Where tmux keeps this user's sockets. */
export function tmuxFolder(env: Environment): string {
  return join(realPath(env.TMUX_TMPDIR || "/tmp"), `tmux-${Deno.uid()}`);
}

/** The socket of the tmux server that aht was started in. */
export function ownTmuxSocket(env: Environment): string | undefined {
  return env.TMUX?.replace(/,\d+,-?\d+$/, "") || undefined;
}

/** The sockets of the user's tmux servers, its own first. A socket outlives its server. */
export function tmuxSockets(env: Environment): string[] {
  if (!tmuxProgram(env)) return [];
  const folder = tmuxFolder(env);
  const own = ownTmuxSocket(env);
  const names = (attempt(() => list(folder)) ?? []).map(({ name }) => name).filter((name) => !name.endsWith(".lock"));
  return [...new Set([...own ? [own] : [], ...names.sort().map((name) => join(folder, name))])];
}

/** Whether iTerm2 is installed, and this is the desktop's own login. */
export function hasIterm({ home, env }: Place): boolean {
  const installed = env.TERM_PROGRAM === "iTerm.app" ||
    [home, "/"].some((folder) => attempt(() => stat(join(folder, "Applications", "iTerm.app"))));
  return installed && !env.SSH_CONNECTION && findProgram("osascript", env) !== undefined;
}

export function mayHaveTerminal(place: Place): boolean {
  return tmuxSockets(place.env).length > 0 || hasIterm(place);
}

/** The id of the pane that aht was started in. tmux comes first, since it may itself run in iTerm2. */
export function ownPane(env: Environment): string | undefined {
  return env.TMUX ? env.TMUX_PANE : env.ITERM_SESSION_ID?.split(":")[1];
}

export function isInSteeredTerminal(env: Environment): boolean {
  return Boolean(env.TMUX) || env.TERM_PROGRAM === "iTerm.app";
}
