// The texts of an edit, from the forms in which agents record them.
import type { Edit, Replacement } from "../contract/events.ts";

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/;

/** Every text of a file that an edit holds. */
export function textsOf({ before, after, replacements = [] }: Edit): string[] {
  const texts = [before, after, ...replacements.flatMap((one) => [one.old, one.new])];
  return texts.filter((text): text is string => Boolean(text));
}

/** The value if it is text, be it empty. */
export function recordedText(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** One replacement from a tool's arguments, or none if either text is missing. */
export function replacing(old: unknown, fresh: unknown, everywhere?: unknown): Replacement[] {
  if (typeof old !== "string" || typeof fresh !== "string") return [];
  return [everywhere === true ? { old, new: fresh, everywhere } : { old, new: fresh }];
}

/** The two texts that a hunk's lines stand for. Each line begins with a space, `-`, `+` or `\`. */
export function hunkTexts(lines: readonly string[]): Replacement {
  const texts = { old: "", new: "" };
  for (const [index, line] of lines.entries()) {
    if (line.startsWith("\\")) continue;
    const ending = lines[index + 1]?.startsWith("\\") ? "" : "\n";
    if (!line.startsWith("+")) texts.old += line.slice(1) + ending;
    if (!line.startsWith("-")) texts.new += line.slice(1) + ending;
  }
  return texts;
}

/** The hunks of one file's unified diff; undefined if it has none. */
export function diffReplacements(diff: unknown): Replacement[] | undefined {
  if (typeof diff !== "string") return undefined;
  const lines = diff.replace(/\n$/, "").split("\n");
  const replacements: Replacement[] = [];
  for (let at = 0; at < lines.length; at++) {
    const header = HUNK_HEADER.exec(lines[at]);
    if (!header) continue;
    const [, start, oldCount = "1", newCount = "1"] = header;
    const body = hunkBody(lines, at + 1, Number(oldCount), Number(newCount));
    // A hunk that takes nothing away names the line before it.
    const line = Number(start) + (oldCount === "0" ? 1 : 0);
    replacements.push({ ...hunkTexts(body), line: Math.max(line, 1) });
    at += body.length;
  }
  return replacements.length > 0 ? replacements : undefined;
}

function hunkBody(lines: readonly string[], start: number, oldCount: number, newCount: number): string[] {
  let end = start;
  while (end < lines.length && (oldCount > 0 || newCount > 0 || lines[end].startsWith("\\"))) {
    const sign = lines[end][0] ?? " ";
    if (!" -+\\".includes(sign)) break;
    if (sign === " " || sign === "-") oldCount--;
    if (sign === " " || sign === "+") newCount--;
    end++;
  }
  return lines.slice(start, end);
}
