import { type Comment, parse, type Program } from "acorn";

/** Text to put in the place of a range, which may be empty. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

export function treeOf(module: string, comments: Comment[] = []): Program {
  return parse(module, { ecmaVersion: "latest", sourceType: "module", onComment: comments });
}

/** The module with edits made that do not overlap. Those at one place keep their order. */
export function edited(module: string, edits: readonly Edit[]): string {
  let result = "";
  let done = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start)) {
    result += module.slice(done, start) + text;
    done = end;
  }
  return result + module.slice(done);
}
