import { basename } from "node:path";
import type { PackedFile } from "../../agents/contract/bundle.ts";
import type { Event } from "../../agents/contract/events.ts";
import { attempt } from "../../base/errors.ts";
import { mtimeOf, stampOf } from "../../base/files.ts";
import { count } from "../../base/text.ts";
import { expandPath, realPath } from "../../base/typed_path.ts";
import type { Bookmark } from "./bookmark.ts";
import { packAll } from "./catalog.ts";
import { keptEvents, pathToday } from "./facts.ts";
import type { Ledger } from "./ledger.ts";
import { bestMatches, type Match } from "./rank.ts";
import { type Role, roleOf, tierOf } from "./roles.ts";
import { type LedgerSession, type SessionFilter, sessionsOf } from "./sessions.ts";
import { type Snippet, snippetOf, termsAt } from "./snippet.ts";
import { locator, parseQuery, type Place } from "./words.ts";

export interface SearchQuery extends SessionFilter {
  words: string;
  /** As typed: only sessions that changed this file, or one below this folder. */
  file?: string;
  limit: number;
}

export interface Hit extends Snippet {
  session: LedgerSession;
  /** Milliseconds since 1970. */
  time: number;
  role: Role;
}

interface Text {
  role: Role;
  time?: number | null;
  text: string;
}

/** One hit for each session, the best first. If no session has the words, they are tried as beginnings of words. */
export async function search(ledger: Ledger, query: SearchQuery): Promise<Hit[]> {
  const { words, file, project, agent, since = 0, limit } = query;
  let sessions = (project ?? agent ?? file) === undefined ? undefined : sessionsOf(ledger, query);
  if (file !== undefined) {
    const changers = changersOf(ledger, file, sessions!, since);
    if (words.trim() === "") return changers.slice(0, limit);
    sessions = changers.map(({ session }) => session);
  }
  const terms = parseQuery(words);
  const scope = { sessions, since, limit };
  if (terms.length === 0) return [];
  let matches = bestMatches(ledger, terms, scope);
  if (matches.length === 0 && !words.includes('"')) {
    matches = bestMatches(ledger, terms.map((term) => ({ ...term, prefix: term.words.at(-1)!.length > 2 })), scope);
  }
  const files = await filesOf(matches.filter(({ tier }) => tier === "tools"));
  const hits: Hit[] = [];
  for (const match of matches) hits.push(await hitOf(ledger, match, files.get(match), since));
  return hits;
}

/** The file that each match is in. Only a session whose file is no longer as it was read has to be packed. */
async function filesOf(matches: Match[]): Promise<Map<Match, PackedFile | undefined>> {
  const files = new Map(matches.map((match) => [match, unchangedFile(match)]));
  const changed = matches.filter((match) => !files.get(match));
  const sessions = await packAll(changed.map(({ session }) => session.listing));
  for (const match of changed) {
    const packed = sessions.get(match.session.listing)!;
    if (!(packed instanceof Error)) files.set(match, packed.files.find(({ name }) => name === match.file));
  }
  return files;
}

function unchangedFile({ file: name, bookmark }: Match): PackedFile | undefined {
  const { place, stamp, size }: Bookmark = JSON.parse(bookmark ?? "{}");
  const info = place && attempt(() => Deno.statSync(place.path!));
  return info && stampOf(info) === stamp ? { ...place, name, size, mtime: mtimeOf(info) } : undefined;
}

async function hitOf(ledger: Ledger, match: Match, file: PackedFile | undefined, since: number): Promise<Hit> {
  const locate = locator(match.terms);
  const { session, tier } = match;
  const texts = tier === "talk" ? talkOf(ledger, match) : await toolsOf(match, file);
  let best: Text = { role: "output", text: "" };
  let places: Place[] = [];
  // The transcript may have changed since the ledger saw it, and the hit then goes without a snippet.
  attempt(() => {
    for (const text of texts) {
      const own = (text.time ?? since) >= since || places.length === 0 ? locate(text.text) : [];
      if (termsAt(own) > termsAt(places) || (own.length > 0 && (best.time ?? since) < since)) {
        [best, places] = [text, own];
      }
      if (termsAt(places) === match.terms.length && (best.time ?? since) >= since) break;
    }
  });
  if (tier === "tools") {
    const text = (await import("../../base/mask.ts")).mask(best.text);
    if (text !== best.text) [best, places] = [{ ...best, text }, locate(text)];
  }
  return { session, time: best.time ?? match.time, role: best.role, ...snippetOf(best.text, places) };
}

function talkOf({ database }: Ledger, { first, last }: Match): Text[] {
  return database.all<Text & Pick<Event, "kind" | "sidechain">>(
    "SELECT kind, kind AS role, sidechain, time, text FROM events WHERE id BETWEEN ? AND ?",
    first,
    last,
  ).filter((event) => tierOf(event) === "talk");
}

/** Not masked. */
async function toolsOf({ session, first, last }: Match, file?: PackedFile): Promise<Iterable<Text>> {
  const reader = await session.listing.source.reader();
  return function* () {
    for (const event of file ? reader.read(file, { offset: first }) : []) {
      if (event.offset > last && file!.role === "log") return;
      if ("text" in event && tierOf(event)) yield { role: roleOf(event), time: event.time, text: event.text };
    }
  }();
}

/** The sessions that changed a file, the latest change first. */
function changersOf(ledger: Ledger, typed: string, sessions: LedgerSession[], since: number): Hit[] {
  const { context } = ledger;
  const { spelling } = context.platform;
  const path = realPath(expandPath(typed, context));
  const byRow = new Map(sessions.map((session) => [session.row, session]));
  const name = basename(path);
  const isFolder = attempt(() => Deno.statSync(path).isDirectory);
  const containing = isFolder || /[^ -~]/.test(name) ? "" : name;
  const edits = keptEvents(ledger, { kinds: ["edit"], since, containing }).flatMap(({ session: row, text, time }) => {
    const session = byRow.get(row);
    return session ? [{ session, time: time ?? session.ended, path: pathToday(ledger, session, text, time) }] : [];
  });
  let fitting = edits.filter((edit) => spelling.contains(path, edit.path));
  // From outside its project, a file can be named by the end of its path.
  if (fitting.length === 0 && !isFolder) {
    fitting = edits.filter((edit) => spelling.key(edit.path).endsWith(spelling.key(`/${typed.replaceAll("\\", "/")}`)));
  }
  return [...Map.groupBy(fitting, ({ session }) => session)].map(([session, own]): Hit => {
    const { time, path } = own.at(-1)!;
    const others = new Set(own.map(({ path }) => path)).size - 1;
    const snippet = others > 0 ? `${path} and ${count(others, "other file")}` : path;
    return { session, time, role: "edit", snippet, highlights: [] };
  }).sort((a, b) => b.time - a.time);
}

/** A hit as `--json` and MCP show it. `time` is in seconds since 1970. */
export function describeHit({ session, time, role, snippet, highlights }: Hit) {
  const { agent, id, folder, title, archived, parent = null } = session;
  return {
    agent,
    session: id,
    project: folder || null,
    title,
    time: time / 1000,
    role,
    snippet,
    archived,
    highlights,
    parent,
  };
}
