import type { Reader } from "../../agents/contract/agent.ts";
import type { PackedSession } from "../../agents/contract/bundle.ts";
import type { Edit, Event } from "../../agents/contract/events.ts";
import { attempt } from "../../base/errors.ts";
import { looksAbsolute, type Spelling } from "../../base/spelling.ts";
import { remoteName, shortCommit } from "../../projects/git.ts";

/** What sessions tell about the folder that they ran in. `FolderRanking` scores folders against it. */
export interface Evidence {
  /** Where the folder was. */
  folder: string;
  /** Files that were read or changed, relative to the folder, with `/`. */
  files: string[];
  /** For some of those files, lines that were read or written. They are not masked: never store or show them. */
  lines: Map<string, string[]>;
  remotes: string[];
  commits: string[];
  branches: string[];
  /** When the first session began. */
  began?: number;
}

export interface SessionToRead {
  reader: Reader;
  session: PackedSession;
}

const MOST_FILES = 40;
const FILES_WITH_LINES = 12;
const LINES_PER_FILE = 18;
const LINES_AT_ONCE = 6;
const BYTES_PER_FILE = 1 << 20;
const BYTES_IN_ALL = 5 << 20;
/** The most of one command, output or edit that is looked at. */
const TEXT_LIMIT = 8000;
const FILE_WORD = /^(?!-)[\p{L}\p{N}_@.+/\\:-]*[\p{L}\p{N}_-]\.[a-z]\w{0,7}$/iu;
const SHOWS_FILE = /^\s*(cat|sed|head|tail|nl|type|Get-Content)\s/;
/** What agents put before each line of a file that they show. */
const LINE_NUMBER = /^\s*\d+(\t|→|[|:.] ?)/;
const MADE_COMMIT = /^\[\S+(?: \(root-commit\))? ([0-9a-f]{7,40})\] /gm;
const NAMED_REMOTE = /^(?:To |From |origin\t)([\w+]+:\/\/\S+|[\w@.-]+\.\w+[:/]\S+)/gm;

/** Reads the beginnings of the newest sessions that ran at or below a folder, of any agents, live or archived. */
export function gatherEvidence(folder: string, toRead: readonly SessionToRead[], spelling: Spelling): Evidence {
  const named = new Set<string>();
  const mentioned = new Set<string>();
  const lines = new Map<string, string[]>();
  const remotes = new Set<string>();
  const commits = new Set<string>();
  const branches = new Set<string>();
  const saw = (file: string, text: string[]) => {
    const all = [...new Set([...lines.get(file) ?? [], ...telling(text)])].slice(0, LINES_PER_FILE);
    if (all.length > 0 && (lines.has(file) || lines.size < FILES_WITH_LINES)) lines.set(file, all);
  };
  let budget = BYTES_IN_ALL;
  for (const { reader, session } of toRead.toSorted((a, b) => b.session.updated - a.session.updated)) {
    // A session that was relinked before still has its paths from then.
    const roots = [folder];
    const below = relativeTo(folder, session.folder, spelling);
    /** The file that each call is about, until its output comes. */
    const reading = new Map<string | undefined, string>();
    const relative = (path: string) =>
      looksAbsolute(path)
        ? roots.map((root) => relativeTo(root, path, spelling)).find(Boolean)
        : plain(`${below ?? ""}/${path}`);
    const note = (event: Event): void => {
      if (event.kind === "context") {
        if (event.folder && !below && roots.length === 1) roots.push(event.folder);
        if (event.remote) remotes.add(remoteName(event.remote));
        if (event.commit) commits.add(shortCommit(event.commit));
        if (event.branch) branches.add(event.branch);
      } else if (event.kind === "output") {
        const text = event.text.slice(0, TEXT_LIMIT);
        const file = reading.get(event.callId);
        reading.delete(event.callId);
        if (file && !event.failed) saw(file, text.split("\n").map((line) => line.replace(LINE_NUMBER, "")));
        for (const [, id] of text.matchAll(MADE_COMMIT)) commits.add(shortCommit(id));
        for (const [, url] of text.matchAll(NAMED_REMOTE)) remotes.add(remoteName(url));
      } else if (event.kind === "call" && event.shell) {
        const files = fileWords(event.text).flatMap((word) => relative(word) ?? []);
        for (const file of files) mentioned.add(file);
        if (files.length === 1 && SHOWS_FILE.test(event.text)) reading.set(event.callId, files[0]);
      } else if (event.kind === "call" || event.kind === "edit") {
        const file = event.path && relative(event.path);
        if (file) named.add(file);
        if (file && event.kind === "edit") saw(file, writtenLines(event));
        else if (file && event.kind === "call") reading.set(event.callId, file);
      }
    };
    for (const file of session.files.filter(({ role }) => role !== "data")) {
      if (budget <= 0) break;
      budget -= Math.min(file.size, BYTES_PER_FILE);
      const head = file.role === "log" ? { ...file, limit: Math.min(file.limit ?? Infinity, BYTES_PER_FILE) } : file;
      // A damaged file has told what it could.
      attempt(() => Iterator.from(reader.read(head, { offset: 0 })).forEach(note));
    }
  }
  return {
    folder,
    files: [...new Set([...lines.keys(), ...named, ...mentioned])].filter(Boolean).slice(0, MOST_FILES),
    lines,
    remotes: [...remotes],
    commits: [...commits],
    branches: [...branches],
    began: toRead.length > 0 ? toRead.reduce((at, { session }) => Math.min(at, session.began), Infinity) : undefined,
  };
}

function relativeTo(folder: string, path: string, spelling: Spelling): string | undefined {
  return spelling.contains(folder, path) ? plain(spelling.rebase(path, folder, "/")) : undefined;
}

/** A relative path with `/` and without `.`; undefined if it leads upwards. */
function plain(path: string): string | undefined {
  const parts = path.split(/[\\/]/).filter((part) => part && part !== ".");
  return parts.includes("..") ? undefined : parts.join("/");
}

/** Some agents read files only through the shell. */
function fileWords(command: string): string[] {
  return command.slice(0, TEXT_LIMIT).split("\n", 1)[0].split(/[\s"'`;|&<>()=,]+/)
    .filter((word) => word.length < 300 && !word.includes("://") && FILE_WORD.test(word));
}

function writtenLines({ after, replacements = [] }: Edit): string[] {
  const written = after ?? replacements.map((replacement) => replacement.new).join("\n");
  return written.slice(0, TEXT_LIMIT).split("\n");
}

/** The longest lines, since short ones are in every file. */
function telling(lines: string[]): string[] {
  return lines.map((line) => line.trim()).filter(({ length }) => length >= 16).sort((a, b) => b.length - a.length)
    .slice(0, LINES_AT_ONCE);
}
