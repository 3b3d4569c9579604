import { join } from "node:path";
import { list, mtimeOf, readText, stampOf, stat } from "../../../base/files.ts";
import { asMoment, asText, asTime, parseObject } from "../../../base/json.ts";
import { lines } from "../../../base/lines.ts";
import { looksAbsolute } from "../../../base/spelling.ts";
import { Database } from "../../../base/sqlite.ts";
import type { FolderState, History, Store } from "../../contract/agent.ts";
import { bytesOfRows, firstOfEach, layoutProblem, openKnown, type RowSession } from "../../shared/databases.ts";
import { readOrReport } from "../../shared/problems.ts";
import { CHAT, databasePath, documentOf, DOCUMENTS, LISTED, MEMORY, placesIn, SCHEMA } from "./layout.ts";

export interface AethonSession extends RowSession {
  tab: string;
  /** Its file in pi's format. Aethon imports such a file once, and leaves it where it is. */
  file?: string;
}

export interface AethonState extends FolderState {
  /** For memory: the folders that hold it. A project gets another each time that it is added to the list. */
  paths?: string[];
}

export type AethonHistory = History<AethonSession, AethonState>;

const SESSIONS = `SELECT session_id, tab_id, cwd, created_at, updated_at, current_leaf_entry_id,
  (SELECT max(ordinal) FROM session_entries WHERE session_id = s.session_id) AS last,
  (SELECT length(custom_label) FROM session_tabs WHERE tab_id = s.tab_id) AS label FROM sessions s ORDER BY created_at`;
const BYTES = "SELECT total(octet_length(payload_json)) AS bytes FROM session_entries WHERE session_id = ?";

/** The store's database, if Aethon has made one. */
export function openDatabase(store: Store): Database | undefined {
  return stat(databasePath(store)) && openKnown(databasePath(store), SCHEMA);
}

export function history(store: Store): AethonHistory {
  using database = stat(databasePath(store)) && new Database(databasePath(store));
  const problem = database && layoutProblem(database.frozen(), SCHEMA), problems: string[] = [];
  if (problem) return { sessions: [], folders: [], problems: [problem] };
  const files = sessionFiles(store, problems), fileOf = new Map(files.map(({ id, file }) => [id, file]));
  const rows = database?.all(SESSIONS).map((row): AethonSession => {
    const id = asText(row.session_id), folder = asText(row.cwd);
    const stamp = [folder, row.updated_at, row.current_leaf_entry_id, row.last, row.label].join();
    return {
      id,
      folder: looksAbsolute(folder) ? folder : "",
      began: asMoment(row.created_at),
      updated: asMoment(row.updated_at),
      bytes: bytesOfRows(store, database, id, stamp, BYTES),
      stamp,
      tab: asText(row.tab_id),
      file: fileOf.get(id),
      database: database.path,
    };
  });
  const listed = DOCUMENTS.flatMap((key) => [...placesIn(documentOf(store, database, key).value)])
    .map(([holder, key]): string => holder[key]);
  return {
    sessions: firstOfEach([...rows ?? [], ...files]),
    folders: [...[...new Set(listed)].map((folder) => ({ kind: LISTED, folder, minor: true })), ...memories(store)],
    problems,
  };
}

function sessionFiles(store: Store, problems: string[]): AethonSession[] {
  const tabs = join(store.root, "sessions");
  return list(tabs).flatMap(({ name: tab }) =>
    list(join(tabs, tab)).filter(({ name }) => name.endsWith(".jsonl") && name !== CHAT).flatMap(({ name }) => {
      const file = join(tabs, tab, name);
      return readOrReport(problems, file, () => {
        const info = Deno.statSync(file);
        const head = store.facts.of(file, info, () => {
          const [first] = lines({ path: file }), header = first?.record();
          if (header?.type !== "session" || !asText(header.id)) throw new Error("it does not begin like a session");
          const folder = looksAbsolute(asText(header.cwd)) ? asText(header.cwd) : "";
          return { id: asText(header.id), folder, began: asTime(header.timestamp) ?? mtimeOf(info) };
        });
        return { ...head, updated: mtimeOf(info), bytes: info.size, stamp: stampOf(info), tab, file };
      }) ?? [];
    })
  );
}

function memories({ root }: Store): AethonState[] {
  const all = list(join(root, "memory", "projects")).map(({ name }) => join(root, "memory", "projects", name)).sort();
  return [...Map.groupBy(all, (path) => asText(parseObject(readText(join(path, "meta.json")))?.root))]
    .filter(([folder]) => looksAbsolute(folder)).map(([folder, paths]) => {
      // Aethon makes an empty one for every folder that it opens.
      const minor = paths.every((path) =>
        !stat(join(path, "MEMORY.md"))?.size && list(join(path, "topics")).length === 0
      );
      return { kind: MEMORY, folder, minor, paths };
    });
}
