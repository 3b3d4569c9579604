import { BadInput } from "../../base/errors.ts";

/** What keeps a pattern from matching anything, with what to write instead. */
const MISTAKES: [form: RegExp, advice: string][] = [
  [/^!?\s*\/?$/, "It names nothing."],
  [/^!?(~[\\/]|[a-z]:[\\/]|\/(Users|home)\/)/i, "A pattern counts from the project's folder: write data/raw."],
  [/(^!?|\/)\.\.?(\/|$)/, "Write it without . and ..: /build is the folder at the project's top."],
  [/\/\//, "It has two slashes in a row."],
  [/\w\\\w/, "Separate folders with /, on Windows too."],
  [/(?<!\\)\[[^\]]*$/, "Its [ is never closed."],
];

/** Throws BadInput for a pattern of an exclusion setting that no name in a project can match. */
export function checkPattern(pattern: string): void {
  const [, advice] = MISTAKES.find(([form]) => form.test(pattern)) ?? [];
  if (advice) throw new BadInput(`${JSON.stringify(pattern)} can match nothing. ${advice}`);
}
