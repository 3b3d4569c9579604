import { join } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { mtimeOf, readText, stat } from "../../../base/files.ts";
import { textOf } from "../../../base/source.ts";
import { Database } from "../../../base/sqlite.ts";
import type { Unit } from "../../../plan/steps.ts";
import type { Arrivals, ArrivingSession, Store, Task } from "../../contract/agent.ts";
import {
  type Bundle,
  create,
  filesUnder,
  type PackedFile,
  packFile,
  packSession,
  packText,
  packTree,
  put,
} from "../../contract/bundle.ts";
import { pathsFrom } from "../../shared/repoint.ts";
import { packDatabase } from "../../shared/session_databases.ts";
import { pathOfId, type Placed, SESSION, withContent, writeFolder } from "../../shared/session_folders.ts";
import { setAside, taskEach } from "../../shared/tasks.ts";
import type { CopilotHistory, CopilotSession } from "./history.ts";
import { DATABASE, EVENTS, foldersOf, OLDER_JSON, OLDER_LOG, REWIND_INDEX, SUMMARY, WORKSPACE } from "./layout.ts";
import { olderEdits } from "./older.ts";
import { REWIND_INDEXES, rewindIndexAt } from "./rewind.ts";
import { parseWorkspace, workspaceAt } from "./workspace.ts";

export function pack(_store: Store, _history: CopilotHistory, { sessions }: CopilotHistory): Bundle {
  return { sessions: sessions.map((session) => packSession(session, filesOf(session))), folders: [] };
}

function filesOf({ path, older, updated }: CopilotSession): PackedFile[] {
  if (older) return path.endsWith(".json") ? packFile(OLDER_JSON, path, "record") : packFile(OLDER_LOG, path, "log");
  const database = join(path, DATABASE), name = `${SESSION}/${DATABASE}`, workspace = join(path, WORKSPACE);
  const { name: title, summary, user_named } = parseWorkspace(readText(workspace) ?? "") ?? {};
  const todos = attempt(() => {
    using opened = new Database(database);
    return opened.rows("todos").map(({ title, status }) => ({ title, status }));
  });
  const text = JSON.stringify({ title: title ?? summary, chosen: user_named === "true", todos });
  const changed = [workspace, database].flatMap((file) => stat(file) ?? []).map(mtimeOf);
  return [
    ...packTree(SESSION, path, (name) => name === DATABASE ? undefined : roleOf(name)),
    // A database that SQLite cannot read is still the user's.
    ...attempt(() => packDatabase(name, database)) ?? packFile(name, database),
    packText(SUMMARY, text, "record", Math.max(updated, ...changed)),
  ];
}

function roleOf(name: string): PackedFile["role"] | undefined {
  if (/^(inuse\.|session\.db-)|^(?!files\/).*\.lock$/.test(name)) return;
  return name === EVENTS ? "log" : name === REWIND_INDEX ? "record" : "data";
}

export function unpack(store: Store, _history: CopilotHistory, { sessions }: Arrivals<CopilotSession>): Task[] {
  return taskEach(sessions, (arrival) => {
    const { item } = arrival, paths = pathsFrom(item.folder, arrival);
    const older = item.files.find(({ name }) => name === OLDER_JSON || name === OLDER_LOG);
    return older ? unpackOlder(store, { ...arrival, paths }, older) : unpackSession(store, { ...arrival, paths });
  });
}

function unpackSession(store: Store, arrival: ArrivingSession<CopilotSession>): Unit {
  const { item, id, paths, replaces, touched } = arrival;
  const files = new Map(filesUnder(item.files, SESSION).filter(([name]) => roleOf(name)));
  const events = files.get(EVENTS), workspace = files.get(WORKSPACE);
  if (!events) throw new Error("it is not a Copilot session");
  files.delete(EVENTS);
  files.delete(WORKSPACE);
  const placed = [...files].flatMap(([name, file]): Placed[] => {
    if (!REWIND_INDEXES.includes(name)) return [[name, file]];
    const text = rewindIndexAt(textOf(file), paths);
    return text === undefined ? [] : [[name, withContent(file, text)]];
  });
  // With the old id in its transcript, a copy would take over the original's row in Copilot's index.
  const replace = ["sessionId", "ownerSessionId", "sourceSessionId"]
    .map((key): [string, string] => [`"${key}":"${item.id}"`, `"${key}":"${id}"`]);
  placed.push(
    [WORKSPACE, withContent(workspace ?? events, workspaceAt(workspace && textOf(workspace), id, arrival))],
    // Last: without the workspace file, a transcript would resume in the folder that it began in.
    [EVENTS, events, id === item.id ? {} : { replace }],
  );
  const steps = writeFolder(
    pathOfId(foldersOf(store)[0], id),
    placed,
    replaces?.older ? undefined : replaces?.path,
    touched,
  );
  return { steps: replaces?.older ? [...steps, { do: "set-aside", path: replaces.path }] : steps };
}

function unpackOlder(store: Store, arrival: ArrivingSession<CopilotSession>, file: PackedFile): Unit {
  const { item, id, paths, replaces, touched } = arrival, [current, older] = foldersOf(store);
  const path = file.name === OLDER_LOG
    ? pathOfId(current, `${id}.jsonl`)
    : pathOfId(older, `session_${id}_${Math.floor(item.began)}.json`);
  const changes = { edits: olderEdits(file, paths, id === item.id ? undefined : id) };
  if (replaces?.path === path) return { steps: put(path, file, changes, touched) };
  if (replaces && !replaces.older) throw new Error("the store has this session in a newer format");
  return { steps: [create(path, file, changes, touched), ...replaces ? setAside(replaces.path) : []] };
}
