import { isDoubleClick } from "../../platform/double_click.ts";
import type { Terminal } from "./terminal.ts";

/** What a start with no arguments stands for: the window after a double-click, and otherwise the status. */
export function bareArguments({ env, cwd }: Terminal): string[] {
  const hasTerminal = [Deno.stdin, Deno.stdout, Deno.stderr].some((stream) => stream.isTerminal());
  return isDoubleClick({ env, cwd, hasTerminal, executable: Deno.execPath(), parent: Deno.ppid }) ? ["window"] : [];
}
