import { basename, join, sep } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { list, mtimeOf, stampOf } from "../../../base/files.ts";
import { asText, asTime, type Foreign, parseObject, stringLiterals } from "../../../base/json.ts";
import { lastLines, lines } from "../../../base/lines.ts";
import { textOf } from "../../../base/source.ts";
import { looksAbsolute } from "../../../base/spelling.ts";
import { ancestry } from "../../../base/typed_path.ts";
import type { History, Session, Store } from "../../contract/agent.ts";
import type { WrongKey } from "../../shared/wrong_key.ts";
import { type FileState, foldersByKey, statesAt } from "../../shared/state_files.ts";
import { readOrReport } from "../../shared/problems.ts";
import { hashName, isHashed, respelling, Slugs, STATE_KINDS, UNDER } from "./layout.ts";
import { typedText } from "./read.ts";

/** One of the files that hold a session. Upgrades leave copies: in the hashed place, and a `.json` beside a `.jsonl`. */
export interface Version {
  path: string;
  /** The project's folder in the store. */
  place: string;
  /** The `startTime` inside. Files that differ in it are parts of the session, not copies of each other. */
  began: number;
  /** The `lastUpdated` inside, by which Gemini picks a version and deletes old sessions. */
  updated: number;
}

export interface GeminiSession extends Session, WrongKey {
  /** The one that Gemini resumes comes first. */
  versions: Version[];
}

export interface GeminiState extends FileState {
  /** What stayed in the hashed place when Gemini copied it. */
  leftOver?: FileState;
}

export type GeminiHistory = History<GeminiSession, GeminiState>;

type Found = Version & Omit<Session, "folder">;

const HEAD = 256 << 10, TAIL = 64 << 10;

export function history(store: Store): GeminiHistory {
  const problems: string[] = [], slugs = new Slugs(store), found: (Found & Session)[] = [], states: FileState[] = [];
  const names = list(store.root).filter(({ name, isFile }) => !isFile && name !== "bin").map(({ name }) => name);
  const spelled = respelling(store), ownerOf = (name: string) => spelled(slugs.ownerOf(name) ?? "");
  const known = [...store.knownFolders, ...slugs.registered.keys().map(spelled), ...names.map(ownerOf)];
  const hashedFolders = foldersByKey(known, hashName);
  for (const name of names.sort((a, b) => Number(isHashed(a)) - Number(isHashed(b)))) {
    const place = store.root + sep + name, chats = place + sep + "chats";
    const files = (readOrReport(problems, chats, () => list(chats)) ?? [])
      .filter(({ name, isDirectory }) => !isDirectory && /^session-.*\.jsonl?$/.test(name))
      .flatMap(({ name }) =>
        readOrReport(problems, chats + sep + name, () => fileAt(store, place, chats + sep + name)) ?? []
      );
    const folder = (isHashed(name) ? hashedFolders(name)[0] ?? folderNamedIn(store, files) : ownerOf(name)) ?? "";
    found.push(...files.map((file) => ({ ...file, folder })));
    const own = readOrReport(problems, place, () => statesAt(place, folder, STATE_KINDS)) ?? [];
    // Without a folder, only the place tells the states of two projects apart.
    states.push(
      ...folder
        ? own
        : own.filter(({ minor }) => !minor).map((state) => ({ ...state, kind: `${state.kind}${UNDER}${name}` })),
    );
  }
  const sessions = [...Map.groupBy(found, ({ id, folder }) => `${id} ${folder}`).values()].map(sessionOf);
  markWrongKeys(sessions, slugs, Map.groupBy(names.filter((name) => !isHashed(name)), ownerOf));
  const folders = [...Map.groupBy(states, ({ kind, folder }) => `${kind} ${folder}`).values()].map((
    [first, ...rest],
  ) => ({ ...first, leftOver: rest.find(({ place }) => isHashed(place)) }));
  return { sessions, folders, problems };
}

/** Two programs that start on one folder at once can each give it a slug, and Gemini then shows only one of them. */
function markWrongKeys(sessions: GeminiSession[], slugs: Slugs, slugsByFolder: Map<string, string[]>): void {
  for (const session of sessions.filter(({ folder }) => folder && slugsByFolder.get(folder)?.[1])) {
    const places = session.versions.map(({ place }) => basename(place)), shown = slugs.of(session.folder);
    if (shown && !places.some((place) => place === shown || isHashed(place))) session.wrongKey = places[0];
  }
}

function sessionOf(files: (Found & Session)[]): GeminiSession {
  const rank = ({ path, place }: Version) => Number(isHashed(place)) * 2 + Number(path.endsWith(".json"));
  files.sort((a, b) => b.updated - a.updated || rank(a) - rank(b));
  const [{ id, folder, updated }] = files;
  const versions = files.map(({ path, place, began, updated }) => ({ path, place, began, updated }));
  const parts = partsOf(files);
  const began = parts[0].began;
  const bytes = parts.reduce((sum, part) => sum + part.bytes, 0);
  return { id, folder, began, updated, bytes, stamp: `${files.map(({ stamp }) => stamp)} ${folder}`, versions };
}

/**
 * The current version of each part, in the order in which they began. Up to early 2026, a compaction or a subagent
 * began a new file with the session's id.
 */
export function partsOf<V extends Version>(versions: readonly V[]): V[] {
  const nameOf = ({ path }: Version) => basename(path).replace(/\.jsonl?$/, "");
  const areCopies = (a: Version, b: Version) => a.began === b.began || nameOf(a) === nameOf(b);
  return versions.filter((version) => versions.find((other) => areCopies(version, other)) === version)
    .sort((a, b) => a.began - b.began);
}

/** Nothing for a file without a conversation: every start makes one, and the next start deletes it. */
function fileAt(store: Store, place: string, path: string): Found | undefined {
  const info = Deno.statSync(path);
  if (info.size === 0) return;
  const [id, began, updated, spoken] = store.facts.of(path, info, (): [string, number, number, boolean] => {
    const header = path.endsWith(".json") ? documentHeader(path) : logHeader(path);
    if (!/^\w[\w.-]*$/.test(asText(header?.sessionId))) throw new Error("it does not begin as a session does");
    const updated = asTime(header.lastUpdated) ?? mtimeOf(info);
    return [header.sessionId, asTime(header.startTime) ?? updated, updated, header.spoken ?? true];
  });
  return spoken ? { id, began, updated, bytes: info.size, stamp: stampOf(info), path, place } : undefined;
}

function documentHeader(path: string): Foreign {
  const head = /^[^]*?(?=,\s*"messages"\s*:)/.exec(textOf({ path, limit: 4096 }))?.[0];
  const header = parseObject(`${head}}`);
  return header?.sessionId && header.lastUpdated ? header : parseObject(textOf({ path }));
}

function logHeader(path: string): Foreign {
  const records = lines({ path }).map((line) => line.record()), header = records.next().value;
  const spoken = records.some((record) =>
    !record || record.type === "gemini" || (record.type === "user" && typedText(record)) || record.$set?.messages
  );
  const latest = lastLines(path, TAIL, '"lastUpdated"').values().map((line) => line.record())
    .map((record) => (record?.$set ?? record)?.lastUpdated).find(Boolean);
  return { ...header, lastUpdated: latest, spoken };
}

/** A hash cannot be decoded, but the paths that its sessions mention lie below the folder that it stands for. */
function folderNamedIn(store: Store, files: Found[]): string | undefined {
  const named = ({ path, place }: Found) =>
    store.facts.of(
      `${path} folder`,
      Deno.statSync(path),
      () =>
        stringLiterals(textOf({ path, limit: HEAD })).map(({ source }) => asText(attempt(() => JSON.parse(source))))
          .filter((text) => text.length < 4096 && looksAbsolute(text)).flatMap(ancestry)
          .find((folder) => hashName(folder) === basename(place)) ?? "",
    );
  return files.values().map((file) => attempt(() => named(file))).find(Boolean);
}

/** The same file in another project's folder of the store. */
export function chatIn(place: string, { path }: Version): string {
  return join(place, "chats", basename(path));
}
