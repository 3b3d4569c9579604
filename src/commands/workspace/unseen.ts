import { lineOf } from "../../features/terminals/launch.ts";
import type { Context } from "../../projects/context.ts";
import { byPlace, code, type Drawing, type Text, windowPart } from "../contract/blocks.ts";

/** For panes in a tmux that no terminal shows: the step that is left, and the window's line to copy. */
export function unseenPanes(
  context: Context,
  attach: string[] | null,
  pronoun: "it" | "them",
): { leftToYou: Text[]; line?: Drawing } {
  if (!attach) return { leftToYou: [] };
  const line = lineOf(context, { command: attach });
  const inWindow = `No terminal shows that tmux. To see ${pronoun}, copy the line into one.`;
  return { leftToYou: [byPlace(`To see ${pronoun}: ${line}`, inWindow)], line: windowPart(code(line)) };
}
