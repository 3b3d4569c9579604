import { installedTerminalApps } from "../../platform/terminal_windows.ts";
import type { Context } from "../../projects/context.ts";
import { hasIterm, tmuxProgram } from "./presence.ts";

/** The terminals that windows can open in here, the one that the user has chosen, and the one that would be used. */
export function terminalChoices(context: Context): { installed: string[]; chosen: string | null; used: string | null } {
  const apps = [...hasIterm(context) ? ["iTerm"] : [], ...installedTerminalApps(context)];
  const chosen = context.settings.terminal_app;
  return { installed: [...apps, ...tmuxProgram(context.env) ? ["tmux"] : []], chosen, used: chosen ?? apps[0] ?? null };
}
