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

/** Where no line numbers are recorded, replacements of whole lines. */
function patchReplacements(lines: readonly string[]): Replacement[] {
  const hunks: string[][] = [[]];
  for (const line of lines) {
    if (line.startsWith("@@")) hunks.push([]);
    else if (!line.startsWith("*** ")) hunks.at(-1)!.push(line);
  }
  return hunks.filter((hunk) => hunk.some((line) => /^[-+]/.test(line))).map(hunkTexts);
}

/** The edits of a patch in the form that OpenAI's models write, between `*** Begin Patch` and `*** End Patch`. */
export function patchEdits(patch: string): Edit[] {
  const body = /\*\*\* Begin Patch\r?\n([^]*?)\r?\n\*\*\* End Patch/.exec(patch)?.[1] ?? "";
  return `\n${body}`.split(/\r?\n\*\*\* (?=(?:Add|Update|Delete) File: )/).slice(1).map((section): Edit => {
    const [header, ...lines] = section.split(/\r?\n/);
    const path = header.slice(header.indexOf(": ") + 2).trim();
    if (header.startsWith("Delete")) return { kind: "edit", path, after: null };
    if (header.startsWith("Add")) {
      return { kind: "edit", path, before: null, after: hunkTexts(lines.filter((line) => line.startsWith("+"))).new };
    }
    const target = /^\*\*\* Move to: (.+)/.exec(lines[0] ?? "")?.[1].trim();
    const replacements = patchReplacements(lines);
    return target
      ? { kind: "edit", path: target, renamedFrom: path, replacements }
      : { kind: "edit", path, replacements };
  });
}
