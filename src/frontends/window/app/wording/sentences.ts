// Features write their sentences for the terminal, where JSON and the log carry them too. This rewords them for the
// window: a command becomes the name of its button, and ids, other programs' output and advice for a terminal go.
import { QUOTED_OUTPUT } from "../../../../base/program_failures.ts";
import type { NextStep, Span } from "../../../../commands/contract/blocks.ts";
import type { Invocation } from "../../../calls/protocol.ts";
import { COMMAND_NAMES, type Name, OTHER_COMMANDS, SWITCH_NAMES } from "./names.ts";

/** The name of an action or a page in a sentence. */
export interface Mention extends Span {
  step?: NextStep;
  page?: string;
}

export interface Setting {
  home: string;
  /** What the sentence is an answer to. */
  origin?: Invocation;
  /** It is a table's cell, which gives no advice. Only its ids go. */
  isData?: boolean;
}

interface Edit {
  from: number;
  to: number;
  spans: Mention[];
}

/** Stands in for each character of a path or a quotation, which are not read. */
const OPAQUE = "\uE000";
const WORD = `\\S*[^\\s.,:;]`;
const ARGUMENT = `--[a-z-]+|'[^']*'|(?=[A-Z]{2}|[~/${OPAQUE}]|\\S*[\\d=@\\\\])${WORD}`;
const AHT = "(?<![\\w/.-])aht ";

const KEYS = Object.keys(COMMAND_NAMES).sort((a, b) => b.length - a.length);
const NAMED = new RegExp(
  `(?<lead>\\b(?:[Rr]un|with) )?${AHT}(?:${KEYS.map((key) => `(${key.replaceAll("*", WORD)})`).join("|")})` +
    `(?![\\w-])(?: (?:${ARGUMENT}))*`,
  "g",
);
/** The words say what the button does, so they become the link. */
const TAKE_BACK = /\b([Tt]ake (?:it|the project) back(?: first)?) with aht reclaim(?![\w-]| --)/g;
const SWITCH = new RegExp(`(?:\\b([Aa]dd|pass) |^)--(${Object.keys(SWITCH_NAMES).join("|")})(?![\\w-])`, "g");
const FOR_TERMINAL = new RegExp(`${AHT}(?:${OTHER_COMMANDS.join("|")})(?![\\w-])|(?<!\\S)--[a-z]|^Try: ssh `, "g");
const SENTENCE = /\S.*?(?:[.!?](?: +|$)|$)/gm;

/** Another program's words, or a file error's code and call. A path in the latter counts as far as it is readable. */
export const RAW_OUTPUT = new RegExp(
  `${QUOTED_OUTPUT.source}| \\(os error \\d+\\)(?:: \\w+ '([^']*)'(?: -> '[^']*')?)?`,
  "g",
);
const FROM_MADE_UP_NAME = /[\\/][^\\/]*(?:[\da-f]{12}|\.tmp$).*/;

const UUID = "[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}";
const STAMP = "\\d{8}-\\d{6}(?:-\\w{1,6})?";
// Each long look behind comes after a cheap test, or a long line would take its length squared.
const ID_IN_PATH = new RegExp(
  `(?=${UUID}|${STAMP})(?:(?<=[\\\\/]\\S*)${UUID}|(?<=[\\\\/]\\.aht[\\\\/]\\S*)${STAMP})`,
  "g",
);
const ID_OWNERS = "session|project|id|key|operation|checkpoint|opinion|backup|shift";
/** Each way that a sentence gives an id, and what stands in its place. */
const IDS: [RegExp, string][] = [
  [new RegExp(`\\bOperation ${STAMP} \\(`, "g"), "“"],
  [new RegExp(`(?=\\))(?<=\\bOperation ${STAMP} \\(.*)\\)(?= \\w[^)]*$)`, "g"), "”"],
  [/(?<=\()process \d+, /g, ""],
  [/^Reclaim(?= of )/g, "Take Back"],
  [new RegExp(`(?<=Rollback of )${STAMP}`, "g"), "an earlier change"],
  [new RegExp(`(?<= to )checkpoint ${STAMP}`, "g"), "a checkpoint"],
  [new RegExp(` \\((?:operation ${STAMP}|process \\d+)\\)| [\\da-f]{12}\\b(?<=Redaction of .*)`, "g"), ""],
  [
    new RegExp(`(?<=\\b(?:${ID_OWNERS})) (?:${UUID}|${STAMP}|[\\da-f]{8}(?:-?[\\da-f]{4})?|ses_\\w+)(?![\\w-])`, "gi"),
    "",
  ],
  [ID_IN_PATH, "…"],
  [/(?<=\d{4}-\d\d-\d\d)T(?=\d\d:\d\d)/g, " "],
  [/(?<=-\d\dT\d\d:\d\d):\d\d/g, ""],
];

export const textOf = (spans: readonly Span[]): string => spans.map(({ text }) => text).join("");

/** A path without the ids in it. */
export const withoutIds = (path: string): string => path.replace(ID_IN_PATH, "…");

/** Empty if all of it is for the terminal. */
export function reword(line: Span[], setting: Setting): Mention[] {
  const spans = line.map((span) => span.look ? span : { ...span, text: withoutRawOutput(span.text) });
  const text = spans.map(({ text, isPath, look }) => isPath || look ? OPAQUE.repeat(text.length) : text).join("");
  const edits = [...text.matchAll(SENTENCE)].flatMap(({ 0: sentence, index }) =>
    editsOf(sentence, setting).map(({ from, to, spans }) => ({ from: index + from, to: index + to, spans }))
  );
  const result: Mention[] = [];
  let done = 0;
  for (const { from, to, spans: replacement } of edits) {
    result.push(...slice(spans, done, from), ...replacement);
    done = to;
  }
  result.push(...slice(spans, done, text.length));
  return textOf(result).trim() === "" ? [] : result;
}

function withoutRawOutput(text: string): string {
  return text.replace(RAW_OUTPUT, (_, path?: string) => path ? `: ${path.replace(FROM_MADE_UP_NAME, "")}` : "");
}

/** The edits of one sentence, in order and apart from each other. */
function editsOf(sentence: string, setting: Setting): Edit[] {
  const edits: Edit[] = [];
  const isFree = ({ index, 0: { length } }: RegExpExecArray) =>
    edits.every(({ from, to }) => index >= to || index + length <= from);
  function replace(pattern: RegExp, by: (match: RegExpExecArray) => Mention[]) {
    for (const match of [...sentence.matchAll(pattern)].filter(isFree)) {
      edits.push({ from: match.index, to: match.index + match[0].length, spans: by(match) });
    }
  }
  if (!setting.isData) {
    replace(TAKE_BACK, ([, text]) => [{ text, step: stepOf("reclaim", setting.origin) }]);
    replace(NAMED, (match) => commandMention(match, setting));
    if (setting.origin) replace(SWITCH, (match) => switchMention(match, setting.origin!));
    if ([...sentence.matchAll(FOR_TERMINAL)].some(isFree)) return [{ from: 0, to: sentence.length, spans: [] }];
    replace(
      /\b(?:run this|run it|run the same command) again/gi,
      ([words]) => [{ text: words[0] === "R" ? "Try again" : "try again" }],
    );
  }
  for (const [pattern, text] of IDS) replace(pattern, () => [{ text }]);
  return edits.sort((a, b) => a.from - b.from);
}

function commandMention(match: RegExpExecArray, { origin }: Setting): Mention[] {
  const key = KEYS[match.slice(2).findIndex(Boolean)];
  const name = COMMAND_NAMES[key];
  const step = stepOf(key, origin);
  const leads: Record<string, string> = { "Run ": "Use ", "run ": "use ", "with ": name.isPage ? "in " : "with " };
  return [{ text: leads[match.groups!.lead] ?? "" }, { text: name.label, tone: "strong", page: name.page, step }];
}

function stepOf(key: string, origin: Invocation | undefined): NextStep | undefined {
  const name = COMMAND_NAMES[key];
  const input = inputOf(name, origin);
  return input && { label: name.label, command: key.split(" ")[0], input };
}

function inputOf({ input, again }: Name, origin: Invocation | undefined): object | undefined {
  if (again) return origin && { ...origin.input, ...again };
  if (typeof input !== "function") return input;
  const { path, folder = path } = (origin?.input ?? {}) as { folder?: string; path?: string };
  return folder === undefined ? undefined : input(folder);
}

function switchMention([, verb, flag]: RegExpExecArray, { command, input }: Invocation): Mention[] {
  const label = SWITCH_NAMES[flag];
  const key = flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  const lead = verb === undefined ? "" : verb === "Add" ? "Choose " : "choose ";
  return [{ text: lead }, { text: label, tone: "strong", step: { label, command, input: { ...input, [key]: true } } }];
}

function slice(spans: Span[], from: number, to: number): Span[] {
  let start = 0;
  return spans.flatMap((span) => {
    const text = span.text.slice(Math.max(0, from - start), Math.max(0, to - start));
    start += span.text.length;
    return text === "" ? [] : { ...span, text };
  });
}

/** With `~` for the home folder, wherever a path begins with it. */
export function withTildes(text: string, home: string): string {
  return text.replace(
    new RegExp(`(?<![^\\s("'])${home.replace(/[^\w/]/g, "\\$&")}(?=[\\\\/]|[.,:]?(?:\\s|$))`, "g"),
    "~",
  );
}

/** For a sentence in a command's data, such as an operation's title. One that is all for the terminal gives "". */
export function inPlainWords(text: string, home: string): string {
  return withTildes(textOf(reword([{ text }], { home })), home).trim();
}
