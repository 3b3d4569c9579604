import { dirname, join, sep } from "node:path";
import { list, mtimeOf, stampOf, stat } from "../../../base/files.ts";
import { asText, asTime, type Foreign } from "../../../base/json.ts";
import { type Line, lines } from "../../../base/lines.ts";
import type { Source } from "../../../base/source.ts";
import { looksAbsolute } from "../../../base/spelling.ts";
import type { History, Session, Store } from "../../contract/agent.ts";
import { type FileState, foldersByKey, type StateKind, statesAt } from "../../shared/state_files.ts";
import { readOrReport } from "../../shared/problems.ts";
import { dashedName } from "./places.ts";

/** What differs between pi and its fork omp. */
export interface Dialect {
  program: string;
  /** It is omp, the fork of pi. Both can have sessions in one folder. */
  isOmp: boolean;
  /** The names of the folders that hold a folder's sessions, current form first. */
  keys(store: Store, folder: string): string[];
}

export interface PiSession extends Session {
  path: string;
}

export type PiHistory = History<PiSession, FileState>;

/** omp's; pi has none. */
export const MEMORY: StateKind[] = [{ kind: "memory", names: /./ }];

const NEWEST_VERSION = 3, HEAD_LIMIT = 1 << 20;

export function memoryOf(store: Store, folder: string): string {
  return join(dirname(store.root), "memories", dashedName(folder));
}

/** The folder of a session's subagent transcripts and large outputs. */
export function artifactsOf(transcript: string): string {
  return transcript.slice(0, -".jsonl".length);
}

/** The first line, or the second after the line of fixed size in which omp keeps the title. */
export function headerOf({ path, bytes }: Source): { line: Line; record: Foreign } | undefined {
  for (const line of lines({ path, bytes, limit: HEAD_LIMIT }).take(2)) {
    const record = line.record();
    if (record?.type === "session" && asText(record.id)) return { line, record };
    if (record?.type !== "title") return;
  }
}

/** Both agents read the same variables, so one store can hold the files of both. */
function isOmpsAlone({ root }: Store): boolean {
  const beside = (name: string) => stat(join(dirname(root), name)) !== undefined;
  return /[\\/](\.omp[\\/]|omp[\\/]sessions$)/.test(root) || (beside("agent.db") && !beside("settings.json"));
}

export function history({ isOmp }: Dialect, store: Store): PiHistory {
  const problems: string[] = [], sessions: PiSession[] = [], ompsAlone = isOmpsAlone(store);
  const look = (folder: string, entries: Deno.DirEntry[], omps: boolean) => {
    for (const { name, isDirectory } of entries) {
      if (isDirectory || !name.endsWith(".jsonl")) continue;
      const path = folder + sep + name, found = readOrReport(problems, path, () => sessionAt(store, path));
      if (found && isOmp === Boolean(omps || found.titled)) sessions.push(found.session);
    }
  };
  const top = list(store.root), names = new Set(top.map(({ name }) => name));
  look(store.root, top, ompsAlone);
  for (const { name, isFile } of top) {
    if (isFile || names.has(`${name}.jsonl`)) continue;
    const bucket = store.root + sep + name;
    look(bucket, readOrReport(problems, bucket, () => list(bucket)) ?? [], ompsAlone || !name.startsWith("--"));
  }
  if (!isOmp) return { sessions, folders: [], problems };

  const owners = foldersByKey([...sessions.map(({ folder }) => folder), ...store.knownFolders], dashedName);
  const memories = join(dirname(store.root), "memories");
  const folders = readOrReport(
    problems,
    memories,
    () =>
      list(memories).flatMap(({ name }) => owners(name))
        .flatMap((folder) => statesAt(memoryOf(store, folder), folder, MEMORY)),
  );
  return { sessions, folders: folders ?? [], problems };
}

/** The header says whose a session is: the names of the folders collide, and cannot be decoded. */
function sessionAt(store: Store, path: string): { session: PiSession; titled: boolean } | undefined {
  const info = Deno.statSync(path), updated = mtimeOf(info);
  if (info.size === 0) return;
  const [id, folder, began, titled] = store.facts.of(path, info, (): [string, string, number, boolean] => {
    const header = headerOf({ path });
    if (!header) throw new Error("it does not begin as a session does");
    const { id, cwd, timestamp, version } = header.record;
    if (version > NEWEST_VERSION) throw new Error(`its format, version ${version}, is newer than this aht knows`);
    return [id, looksAbsolute(asText(cwd)) ? cwd : "", asTime(timestamp) ?? 0, header.line.start > 0];
  });
  const session = { id, folder, began: began || updated, updated, bytes: info.size, stamp: stampOf(info), path };
  return { session, titled };
}
