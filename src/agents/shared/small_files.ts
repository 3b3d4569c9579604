import { readText, stampOf, stat } from "../../base/files.ts";
import type { Step } from "../../plan/steps.ts";

/** The step that gives a small file this text, unless it has it. Without text, the file is set aside. */
export function setText(path: string, text: string | undefined): Step[] {
  const info = stat(path);
  if (text === readText(path)) return [];
  if (text === undefined) return [{ do: "set-aside", path, redundant: true }];
  return [
    info ? { do: "replace", path, stamp: stampOf(info), content: { text } } : { do: "create", path, content: { text } },
  ];
}

/**
 * Moves the text of small files that are named after a folder, as one batch, so that swaps work. `join` adds a moving
 * text to what its target holds, and `left` is what stays behind.
 */
export function moveTexts(
  moves: { from: string; to: string; left?: string; join(there: string | undefined, ours: string): string }[],
): Step[] {
  const texts = new Map(moves.map(({ from, left }) => [from, left]));
  for (const { from, to, join } of moves) {
    const ours = readText(from);
    if (ours !== undefined) texts.set(to, join(texts.has(to) ? texts.get(to) : readText(to), ours));
  }
  return [...texts].flatMap(([path, text]) => setText(path, text));
}
