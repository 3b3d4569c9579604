import { join } from "node:path";
import { Failure } from "../../../base/errors.ts";
import { stat } from "../../../base/files.ts";
import { asText, asTime, parseObject } from "../../../base/json.ts";
import { lines } from "../../../base/lines.ts";
import { textOf } from "../../../base/source.ts";
import type { Database } from "../../../base/sqlite.ts";
import type { RowChange, Step, Unit } from "../../../plan/steps.ts";
import type { Arrivals, ArrivingSession, Store, Task } from "../../contract/agent.ts";
import {
  addMissing,
  create,
  inside,
  type PackedFile,
  type PackedFolder,
  packText,
  put,
} from "../../contract/bundle.ts";
import { contentText } from "../../shared/event_shapes.ts";
import { stringEdits } from "../../shared/repoint.ts";
import { sqlSteps } from "../../shared/rows.ts";
import { taskEach } from "../../shared/tasks.ts";
import { type AethonHistory, type AethonSession, openDatabase } from "./history.ts";
import { CHAT, documentOf, ENTRIES, LABEL, MEMORY, memoryFolder, memoryKey, PROJECTS, TITLE } from "./layout.ts";
import { cwdEdits } from "./relink.ts";

type Arrival = ArrivingSession<AethonSession>;

export function unpack(store: Store, _history: AethonHistory, { sessions, folders }: Arrivals<AethonSession>): Task[] {
  return [
    ...taskEach(sessions, (arrival) => sessionSteps(store, arrival)),
    ...taskEach(folders, ({ item, to }) => addMemory(store, item, to)),
  ];
}

/** A new session becomes a file in a tab of its own, since a tab shows only one session for each folder. */
function sessionSteps(store: Store, arrival: Arrival): Step[] {
  const { item, id, to, touched, replaces } = arrival,
    named = (wanted: string) => item.files.find(({ name }) => name === wanted);
  const entries = named(ENTRIES), [header] = entries ? lines(entries) : [];
  if (!entries || header?.record()?.id !== item.id || !/^[\w-]{1,128}$/.test(id)) {
    throw new Failure("its files are not those of this session");
  }
  using database = openDatabase(store);
  if (database && replaces?.database) return sqlSteps(database.path, laterEntries(database, arrival, entries));
  const edits = stringEdits(header, (value, key) => key === "cwd" ? to : key === "id" ? id : value);
  if (replaces) return put(replaces.file!, entries, { edits }, touched);
  const tab = inside(store.root, "sessions", id), chat = named(CHAT), title = named(TITLE);
  const label = title && packText(LABEL, asText(parseObject(textOf(title))?.name), "data", title.mtime);
  return [
    ...label ? addMissing(join(tab, LABEL), label) : [],
    ...chat
      ? addMissing(join(tab, CHAT), chat, { edits: [...lines(chat)].flatMap((line) => cwdEdits(line, () => to)) })
      : [],
    create(join(tab, `${id}.jsonl`), entries, { edits }, touched),
  ];
}

/** Aethon imports no file whose id it knows, so the entries that it lacks go into its tables. */
function laterEntries(database: Database, { id, item, touched }: Arrival, file: PackedFile): RowChange[] {
  const own = { session_id: id },
    there = database.all("SELECT entry_id, ordinal FROM session_entries WHERE session_id = ?", id);
  const known = new Set(there.map(({ entry_id }) => entry_id));
  const next = there.reduce((most, { ordinal }) => Math.max(most, Number(ordinal) + 1), 0);
  const entries = [...lines(file)].slice(1).map((line) => line.record()).filter((entry) =>
    asText(entry?.id) && !known.has(entry.id)
  );
  const rows = entries.map((entry, i) =>
    database.fitting("session_entries", {
      ...own,
      entry_id: entry.id,
      parent_entry_id: asText(entry.parentId) || null,
      entry_type: asText(entry.type),
      role: asText(entry.message?.role).replace(/^assistant$/, "agent") || null,
      text: contentText(entry.message?.content ?? entry.summary),
      timestamp: asTime(entry.timestamp) ?? item.updated,
      payload_json: JSON.stringify(entry),
      ordinal: next + i,
    })
  );
  const set = { current_leaf_entry_id: entries.at(-1)?.id, updated_at: touched ?? item.updated };
  return rows.length === 0
    ? []
    : [...rows.map((row) => ({ insert: "session_entries", row })), { update: "sessions", key: own, set }];
}

function addMemory(store: Store, { kind, files }: PackedFolder, root: string): Unit {
  if (kind !== MEMORY) return { steps: [] };
  using database = openDatabase(store);
  const key = memoryKey(documentOf(store, database, PROJECTS).value, root);
  const folder = memoryFolder(store, key),
    meta = packText("0/meta.json", JSON.stringify({ key, root }), "data", Date.now());
  // Of several with one name, the fullest.
  const byPath = new Map(
    [...files.toSorted((a, b) => a.size - b.size), meta].map((
      file,
    ) => [inside(folder, file.name.replace(/^\d+\//, "")), file]),
  );
  return {
    steps: [...byPath].flatMap(([path, file]) => stat(path)?.size === 0 ? put(path, file) : addMissing(path, file)),
  };
}
