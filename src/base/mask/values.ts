// Reading a value, and telling a credential from what only stands where one could.
import { matchAt, QUOTE, type Span } from "./scan.ts";

export interface Value {
  text: string;
  start: number;
  quoted: boolean;
}

/** With the letters that mark a string in Python, C#, C++ and SQL, and Python's triple quotes. */
const OPENING = new RegExp(`(?:[bruLN@](?=${QUOTE}))?(${QUOTE})(?:\\1\\1(?=\\w))?`, "y");
const BARE = /(?:[^\s"'`\\]|\\{1,7}\/){1,4096}/y;
const UP_TO_ANY_QUOTE = /(?:[^\r\n"'`\\]|\\{1,7}\/){1,4096}/y;
/** A password may hold the other kind of quotation mark, or an escaped one. */
const ONE_WORD = /(?:[^\s"'`\\]|["'`](?=[^\s,;:)\]}>])|\\(?![nrt])){1,128}/y;

/** The quoted or bare value that begins at a place. Its text is empty if there is none. */
export function valueAt(text: string, at: number): Value {
  const opening = matchAt(OPENING, text, at);
  if (!opening) return { text: matchAt(BARE, text, at)?.[0] ?? "", start: at, quoted: false };
  const start = at + opening[0].length;
  const plain = matchAt(UP_TO_ANY_QUOTE, text, start)?.[0] ?? "";
  const isWhole = plain === "" || text.startsWith(opening[1], start + plain.length);
  const content = isWhole ? plain : wordUpTo(opening[1], text, start) ?? plain;
  // What seemed to open a string closed one, as in `"password: " + typed + "!"`.
  const isCode = /^[\s,;)\]}]|^[+.].*[+.(]$|^\+[\w.]{1,16}(?:$|[,;()])/.test(content);
  return { text: isCode ? "" : content, start, quoted: true };
}

function wordUpTo(quote: string, text: string, start: number): string | undefined {
  const length = matchAt(ONE_WORD, text, start)?.[0].length ?? 0;
  const word = text.slice(start, start + length + 1);
  let end = word.indexOf(quote);
  while (end > 0 && word[end - 1] === "\\") end = word.indexOf(quote, end + quote.length);
  return end > 0 ? word.slice(0, end) : undefined;
}

export function spanOf({ text, start }: Value, kind: string): Span {
  return { kind, start, end: start + text.length };
}

const VARIABLE =
  /^\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*\d?|\d)(?:$|[^\w$])|[$#]\{|\$\(|\{\{|^%[\w(]*[%s)](?:$|\W)|^@\w+@$/;
const BRACKETED = /^<[^>]*>|^<[a-z-]+$|^\[(?:[^\]]*\]|[a-z]*$)|^\{(?:[^}]*\}|[\w.]*$)|^[[{<(]\W|^\{\w+\[/i;
const FILLER = /^[*x.…•_#-]+$|\.\.\.$|…$|x{8}|\*{4}|^(?:your|insert|replace|enter)[-_ ]|[-_ ]here$/i;
const KEYWORD =
  /^(?:true|false|null|none|undefined|string|password|pass|secret|token|changeme|redacted|hidden|required|optional|empty)$/i;
const PATH = /^(?:~|\.{0,2})\/[\w.-]{1,20}(?:\/[a-z.]|$)|^[a-z][a-z+]{1,12}:\\*\/\\*\//;

/** Whether it is too short to be a credential, or stands for one that is kept elsewhere. */
export function isPlaceholder(value: string): boolean {
  const head = value.slice(0, 256);
  return head.length < 4 || [VARIABLE, BRACKETED, FILLER, KEYWORD, PATH].some((pattern) => pattern.test(head));
}

/** Unlike a word or a name in code, it mixes letters with digits, or changes case all the time. */
export function looksRandom(value: string): boolean {
  const head = value.slice(0, 64);
  if (head.length < 8 || !/[A-Za-z]/.test(head) || /\s/.test(head)) return false;
  return /\d/.test(head) || (head.length >= 16 && (head.match(/[a-z][A-Z]/g)?.length ?? 0) * 5 > head.length);
}

/** Long, and with no words in it: a program made it up. */
export function looksGenerated(value: string): boolean {
  const head = value.slice(0, 64);
  const changes = head.match(/[a-z](?=[A-Z])|[A-Za-z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  return head.length >= 16 && looksRandom(head) && changes * 5 >= head.length;
}
