import type { PackedFile } from "../../agents/contract/bundle.ts";
import { attempt } from "../../base/errors.ts";
import { stringLiterals } from "../../base/json.ts";
import { detached, lines, toRaw } from "../../base/lines.ts";
import { looksAbsolute } from "../../base/spelling.ts";

/** The texts of a comparison are held in memory. */
const MOST_COMPARED = 64 << 20;

/** Whether some files have all the text of an old one, in any order. `roots` are where their project was and is. */
export function haveAllText(files: readonly PackedFile[], old: PackedFile, roots: readonly string[]): boolean {
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_COMPARED) return false;
  const longestFirst = roots.filter(Boolean).sort((a, b) => b.length - a.length);
  const spellings = longestFirst.flatMap((root) => [JSON.stringify(root).slice(1, -1), root]).map(toRaw);
  return attempt(() => {
    const present = new Set(files.values().flatMap((file) => textsOf(file, spellings)).map(detached));
    return textsOf(old, spellings).every((text) => present.has(text));
  }) ?? false;
}

/** A file's lines, or the strings of a JSON file, without the paths that a relink changes. */
function* textsOf(file: PackedFile, roots: readonly string[]): Generator<string> {
  const isJson = /\.jsonl?(\.zst)?$/.test(file.name);
  for (const { raw } of lines(file)) {
    const texts = isJson ? Array.from(stringLiterals(raw), ({ source }) => source.slice(1, -1)) : [raw.trim()];
    for (const text of texts) {
      const bare = roots.reduce((rest, root) => rest.replaceAll(root, ""), text);
      const isPath = isJson && looksAbsolute(text) && !bare.includes(" ");
      if (bare !== "" && !isPath) yield bare;
    }
  }
}
