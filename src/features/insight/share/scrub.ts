// Takes out of a transcript what says who and where its user is.
import { basename, join } from "node:path";
import type { Event } from "../../../agents/contract/events.ts";
import { attempt } from "../../../base/errors.ts";
import { readText } from "../../../base/files.ts";
import { findSecrets } from "../../../base/mask.ts";
import type { Context } from "../../../projects/context.ts";
import { textsOf } from "../../../agents/shared/edits.ts";
import { accountPattern, isDistinctive, isOwnWord, isSafeToRepeat } from "./words.ts";

/** Letters without the Unicode tables, which take longer to compile than a session takes to scrub. */
const LETTER = "A-Za-z\\u00c0-\\u1fff";
const SEPARATOR = "(?:\\\\{0,7}/|\\\\{1,8}(?!\\\\)|%2[Ff]|%5[Cc])";
/** What a path does not begin in the middle of, though it may follow an escape or a flag. */
const START = "(?<=^|[^\\w.~/%\\])-]|\\\\[nrt]|(?:^|\\s)-[A-Za-z]?|file:/{0,2}|%20|%3[Dd])";
const NAME = "[^\\s\"'`<>|:;,()[\\]{}\\\\/]";
/** A name may have a space where the path clearly goes on after it. */
const REST = `(?:${SEPARATOR}(?:${NAME}+(?: ${NAME}+){1,2}(?=[/\\\\]${NAME})(?<= [A-Z\\d]${NAME}*)|${NAME}*))*`;
const PERSONAL =
  "home Users root mnt media Volumes tmp private var/folders var/home srv data scratch work workspace workspaces";
/** What may stand above the folder of homes: a drive, a network share or a mount. A project's `pages/home` is none. */
const ABOVE_HOMES = `[A-Za-z]:|/[a-z]|/(?:var|usr|export)|\\\\{2,8}[\\w.$-]+(?:${SEPARATOR}[\\w$-]+)?|` +
  "/(?:mnt|media|run/media|cygdrive|nfs|net|data|(?:System/)?Volumes)(?:/[\\w -]{1,40}){0,2}";
const HOMES = new RegExp(
  `(?:home|Users)(?<=${START}(?:${ABOVE_HOMES})?${SEPARATOR}\\w{4,5})[\\\\/]+((?!\\.)[${LETTER}\\u3040-\\ud7af\\d._-]+)`,
  "g",
);
/** `/home/index.html` is an address on a website. */
const WEB_FILE = /\.(?:html?|php|aspx?|[jt]sx?|css|json|vue|png|jpg|svg)$/;
const LABEL = `[${LETTER}\\d-]{1,63}`;
const MAILBOX = `[${LETTER}\\d._%+-]`;
const EMAIL = new RegExp(
  `(?<!${MAILBOX})${MAILBOX}{1,200}(?:@|%40)${LABEL}(?:\\.${LABEL}){0,8}\\.[${LETTER}]{2,24}`,
  "g",
);
/** In the form of an address: git's login, `logo@2x.png`, `react@18.2.0.patch` and `getty@tty1.service`. */
const NO_EMAIL = /^git@|@(?:\dx\.|v?\d+\.\d+\.)|\.(?:service|timer|socket)$/;
const AUTHOR = /((?:Author|Committer|-by|From): +)[^<>\n]{1,80}(?= <\[email\]>)/gi;
/** Account names that say nothing about a person. */
const NOBODY = /^(root|user|users|admin|home|shared|public|default|git)$/i;

/** Learns the names in a session from its events, and then scrubs its masked texts. */
export class Scrubber {
  private readonly folders: Set<string>;
  /** The user's own names, and those of other home folders. */
  private readonly own: string[];
  private readonly others = new Set<string>();
  private readonly secrets = new Set<string>();

  constructor(private readonly context: Context, folders: readonly string[]) {
    const { home, env } = context;
    const gitConfig = attempt(() => readText(join(home, ".gitconfig"))) ?? "";
    const gitName = /^\s*name\s*=\s*"?([^"\r\n]+)/m.exec(gitConfig)?.[1].trim();
    this.own = [basename(home), env.USER, env.USERNAME, env.LOGNAME, gitName].filter((name) => name !== undefined);
    this.folders = new Set(folders);
  }

  learn(event: Event, hasSecrets: boolean): void {
    if (event.kind === "context" && event.folder) this.folders.add(event.folder);
    const text = textOf(event);
    for (const name of homeNamesIn(text)) this.others.add(name);
    // A password is recognised by what stands before it, and may be repeated without that.
    if (!hasSecrets) return;
    const content = event.kind === "edit" ? textsOf(event).join("\n") : text;
    for (const { start, end } of findSecrets(content)) {
      if (end - start >= 6 && end - start < 500) this.secrets.add(content.slice(start, end));
    }
  }

  /** `texts` are all that will be scrubbed. */
  ready(texts: readonly string[] = []): (text: string) => string {
    const accounts = [...this.own, ...this.others].filter((name) => name.length > 1 && !NOBODY.test(name));
    const names = accounts.filter((name) => isDistinctive(name) || (this.own.includes(name) && isOwnWord(name)));
    const secrets = [...this.secrets].filter((secret) => isSafeToRepeat(secret, [...this.folders, ...texts]));
    return scrubbing(this.context, this.folders, { accounts, names, secrets });
  }
}

function homeNamesIn(text: string): string[] {
  const names = [...text.matchAll(HOMES)].map(([, name]) => name.replace(/\.+$/, ""));
  return names.filter((name) => !WEB_FILE.test(name));
}

function textOf(event: Event): string {
  if ("text" in event) return event.text;
  return event.kind === "edit" ? event.path : "";
}

interface Words {
  /** Replaced where they stand as the name of an account. */
  accounts: string[];
  /** These two are replaced wherever they stand. */
  names: string[];
  secrets: string[];
}

function scrubbing(
  context: Context,
  folders: Set<string>,
  { accounts, names, secrets }: Words,
): (text: string) => string {
  const roots = projectRoots(context, folders);
  const project = projectPattern(roots);
  const local = localPathPattern(context.home, folders);
  const dashed = dashedPathPattern([context.home, ...roots]);
  const person = personPattern(names);
  const account = accountPattern(anyOf(accounts, RegExp.escape));
  const repeated = new RegExp(anyOf(secrets, RegExp.escape), "g");
  return (text) =>
    withoutAddresses(text.replace(repeated, "[masked secret]"))
      .replace(project, (_, separator) => separator ? "" : ".")
      .replace(local, placeholderFor)
      .replace(dashed, "[path]")
      .replace(person, "[user]")
      .replace(account, "[user]");
}

/** The outermost of a session's folders, since one that has changed into a subfolder records that too. */
function projectRoots({ home, platform: { spelling } }: Context, folders: Set<string>): string[] {
  const projects = [...folders].filter((folder) => /[\\/]./.test(folder) && !spelling.contains(folder, home));
  return projects.filter((folder) => !projects.some((other) => other !== folder && spelling.contains(other, folder)));
}

/** A project's own path. The group holds the separator, if a name follows. */
function projectPattern(roots: string[]): RegExp {
  const end = `(?:(${SEPARATOR})(?=${NAME})|(?![${LETTER}\\d_-]|\\.\\w))`;
  return new RegExp(`${START}(?:${anyOf(roots, spelledPath)})${end}`, "gi");
}

/** Any path that may be personal: in a home or data folder, on a drive or on a network share. */
function localPathPattern(home: string, folders: Set<string>): RegExp {
  const ownTops = [home, ...folders].flatMap((folder) => /^\/([^/]+)\//.exec(folder)?.[1] ?? []);
  const tops = anyOf([...PERSONAL.split(" "), ...ownTops], (top) => spelledPath(`/${top}`));
  const tilde = "~(?=[/\\\\])";
  const drive = "[A-Za-z]:(?=[/\\\\](?!/))";
  const networkShare = "\\\\\\\\[\\w.$-]{2,}(?=\\\\\\w)";
  const belowTop = `(?:${tops})(?=${SEPARATOR}${NAME})`;
  const beginnings = [spelledPath(home), belowTop, tilde, drive, networkShare].join("|");
  return new RegExp(`${START}(?:${beginnings})(?![\\w-])${REST}`, "g");
}

/** Agents name their own folders after a path, with a dash for each separator. */
function dashedPathPattern(paths: string[]): RegExp {
  const long = paths.filter((path) => path.length > 6);
  return new RegExp(`(?:${anyOf(long, (path) => path.replace(/[^A-Za-z0-9]/g, "-"))})[\\w-]*`, "g");
}

function personPattern(names: string[]): RegExp {
  const before = `(?<=^|[^${LETTER}\\d]|\\\\[nrt])`;
  return new RegExp(`${before}(?:${anyOf(names, RegExp.escape)})(?![${LETTER}\\d]|/null)(?:@[\\w.-]+)?`, "gi");
}

/** Keeps a file's name, and the full stop of a sentence that the path ends. */
function placeholderFor(path: string): string {
  const fileName = /[/\\][^/\\.][^/\\]*\.[a-z\d]{1,8}\.?$/i.exec(path)?.[0];
  return `[path]${fileName ?? (path.endsWith(".") ? "." : "")}`;
}

function withoutAddresses(text: string): string {
  if (!/@|%40/.test(text)) return text;
  return text.replace(EMAIL, (address) => NO_EMAIL.test(address) ? address : "[email]").replace(AUTHOR, "$1[user]");
}

/** A pattern that tries the longest first, and matches nothing if there are none. */
function anyOf(texts: readonly string[], pattern: (text: string) => string): string {
  return texts.toSorted((a, b) => b.length - a.length).map((text) => pattern(text)).join("|") || "(?!)";
}

/** A path with either separator, also as JSON, a shell or a URL escapes it. */
function spelledPath(path: string): string {
  const word = (text: string) => RegExp.escape(text);
  return path.split(/[\\/]/).map((part) => part.split(" ").map(word).join("(?:\\\\? |%20)")).join(SEPARATOR);
}
