/** Where a credential is in a text, in UTF-16 units. */
export interface Span {
  /** In the user's words: "GitHub token", "password". */
  kind: string;
  start: number;
  end: number;
}

/** Patterns for a quotation mark and a line break, also as JSON within JSON escapes them. */
export const QUOTE = "\\\\{0,7}[\"'`]";
export const LINE_BREAK = "(?:\\r?\\n|(?:\\\\{1,4}r)?\\\\{1,4}n)";

/** The match of a sticky pattern at a place, or of a global one from there on. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}

/** Calls `take` at each match of a global pattern, and goes on after what it takes. */
export function scan(
  text: string,
  pattern: RegExp,
  take: (match: RegExpExecArray) => Span | Span[] | undefined,
): Span[] {
  const spans: Span[] = [];
  let match = matchAt(pattern, text, 0);
  while (match) {
    const taken = take(match);
    if (Array.isArray(taken)) spans.push(...taken);
    else if (taken) spans.push(taken);
    match = matchAt(pattern, text, Math.max(spans.at(-1)?.end ?? 0, endOf(match)));
  }
  return spans;
}

/** Like `scan`, for a pattern that matches only in a text with one of some words. That is quicker if they begin with a rare character. */
export function scanIfHas(words: readonly string[], ...[text, pattern, take]: Parameters<typeof scan>): Span[] {
  return words.some((word) => text.includes(word)) ? scan(text, pattern, take) : [];
}

/** The span of a match's last characters. */
export function tailOf(match: RegExpExecArray, tail: string, kind: string): Span {
  return { kind, start: endOf(match) - tail.length, end: endOf(match) };
}
