import { attempt, Failure, unlessAbsent } from "../../base/errors.ts";
import { lstat, stampOf, stat } from "../../base/files.ts";
import { realPath } from "../../base/typed_path.ts";
import type { Step } from "../../plan/steps.ts";

/** A text file exactly as it was saved, byte order mark included. Throws unless it is UTF-8. */
export function savedText(path: string): string | undefined {
  const bytes = unlessAbsent(() => Deno.readFileSync(path));
  const text = bytes && attempt(() => new TextDecoder("utf-8", { ignoreBOM: true, fatal: true }).decode(bytes));
  if (bytes && text === undefined) throw new Failure(`${path} is not UTF-8 text, so aht cannot change it.`);
  return text;
}

/**
 * The steps that give a file the text that `change` makes of its present one; none if that is the same. Undefined
 * stands for no file. A link to the file and its mode stay.
 */
export function changeText(
  path: string,
  change: (text: string | undefined) => string | undefined,
  mode = 0o600,
): Step[] {
  const info = stat(path);
  const before = savedText(path);
  const text = change(before);
  if (text === before) return [];
  if (text === undefined) return [{ do: "set-aside", path, redundant: true }];
  if (info) return [{ do: "replace", path, stamp: stampOf(info), content: { text }, mtime: Date.now() }];
  if (lstat(path)) throw new Error(`${path} is a link to ${Deno.readLinkSync(path)}, which does not exist.`);
  return [{ do: "create", path: realPath(path), content: { text }, mode }];
}

/** The line end that a text uses. */
export function endOfLine(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}
