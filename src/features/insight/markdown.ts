// Text from transcripts as Markdown that no viewer turns into HTML, an image or a link with a hidden target.
import { printable } from "../../base/text.ts";

// Entities, not backslashes: a bare URL just before a backslash would swallow it.
const entity = (character: string): string => character === "<" ? "&lt;" : `&#${character.charCodeAt(0)};`;
const ACTIVE = /[<`]|(?<=\])[(:]/g;
const CODE_SPAN = /(?<=(?:^|\s)[*_("]{0,3})(`{1,3})(?!`).{0,500}?[^`]\1(?!`)/;
const SPAN_OR_ACTIVE = new RegExp(`${CODE_SPAN.source}|${ACTIVE.source}`, "g");
const TABLE_RULE = /^[ \t>]*[-:|][-:| \t]*$/;

/** One line that reads exactly as it was written. */
export function plainMarkdown(text: string): string {
  return printable(text).replace(/[\\*~&]|(?<![a-z\d])_/gi, "\\$&").replace(ACTIVE, entity);
}

export function fenced(text: string, language = ""): string {
  const longest = text.matchAll(/`+/g).reduce((most, [run]) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Markdown with its lists, emphasis and code, and with every code block closed. Lines must end in `\n` alone. */
export function inertMarkdown(text: string): string {
  const lines = text.split("\n");
  const result: string[] = [];
  const hasTable = lines.some((line) => line.includes("-") && TABLE_RULE.test(line));
  for (let i = 0; i < lines.length; i++) {
    const [, indent, fence, info] = /^([ \t]*)(`{3,}(?!.*`)|~{3,})[ \t]*([\w+#-]*)/.exec(lines[i]) ?? [];
    if (!fence) {
      result.push(inertLine(lines[i], hasTable));
      continue;
    }
    const closing = new RegExp(`^\\s*${fence}+\\s*$`);
    const code = [];
    while (++i < lines.length && !closing.test(lines[i])) {
      code.push(lines[i].startsWith(indent) ? lines[i].slice(indent.length) : lines[i]);
    }
    result.push(fenced(code.join("\n"), info));
  }
  return result.join("\n");
}

function inertLine(line: string, hasTable: boolean): string {
  return line.replace(/!?\[([^[\]]{1,200})\]\(([^\s()]{1,2000})\)/g, "$1 ($2)")
    .replace(/^(#{1,4}) /, "##$1 ")
    // A table's cells end at a bar even inside code.
    .replace(SPAN_OR_ACTIVE, (found, ticks) => {
      return ticks && !(hasTable && found.includes("|"))
        ? found
        : found.replace(ACTIVE, entity).replace(/^[(:]/, entity);
    });
}
