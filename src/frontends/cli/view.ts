import { wordFor } from "../../base/shells.ts";
import { printable, shellWord, tilde } from "../../base/text.ts";
import { type Terminal, wantsColour } from "./terminal.ts";

const STYLES = { bold: [1, 22], dim: [2, 22], green: [32, 39], yellow: [33, 39], red: [31, 39] } as const;
// Private-use characters stand for styles until the line has been made printable.
const MARKS = new Map(
  Object.values(STYLES).flat().map((code) => [String.fromCharCode(0xf8a0 + code), `\x1b[${code}m`]),
);
const MARK = /[\uf8a0-\uf8cf]/g;
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60]/g;

/** Helps to write lines for a person. Whatever they hold, `render` lets no control character through. */
export class View {
  constructor(private readonly home: string | undefined, private readonly colour: boolean) {}

  /** A path with `~` for the home folder. */
  path(path: string): string {
    return this.home ? tilde(path, this.home) : path;
  }

  /** A path to paste into a shell. */
  word(path: string): string {
    if (/^([a-z]:|\\)\\/i.test(path)) return wordFor("powershell", path);
    const short = this.path(path);
    return short.startsWith("~/") ? `~/${shellWord(short.slice(2))}` : shellWord(path);
  }

  style(style: keyof typeof STYLES, text: string): string {
    const [on, off] = STYLES[style].map((code) => String.fromCharCode(0xf8a0 + code));
    return text && on + text + off;
  }

  /** Rows with their columns lined up. */
  table(rows: readonly (readonly string[])[], indent = ""): string[] {
    const widthOf = (cell: string) => printable(cell).replace(MARK, "").replace(WIDE, "..").length;
    const widths: number[] = [];
    for (const row of rows) row.forEach((cell, i) => widths[i] = Math.max(widths[i] ?? 0, widthOf(cell)));
    return rows.map((row) =>
      (indent +
        row.map((cell, i) => cell + " ".repeat(widths[i] - widthOf(cell))).filter((_, i) => widths[i] > 0).join("  "))
        .trimEnd()
    );
  }

  /** Groups of lines with an empty line between them. Groups that are empty or false are left out. */
  paragraphs(...groups: (readonly string[] | string | false | undefined)[]): string[] {
    return groups.map((group) => group ? [group].flat() : []).filter((group) => group.length > 0)
      .flatMap((group, i) => i > 0 ? ["", ...group] : group);
  }

  render(lines: readonly string[]): string {
    return lines.map((line) => `${printable(line).replace(MARK, (mark) => this.colour && MARKS.get(mark) || "")}\n`)
      .join("");
  }
}

export function viewFor(terminal: Terminal, home: string | undefined): View {
  return new View(home, wantsColour(terminal));
}
