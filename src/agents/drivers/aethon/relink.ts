import { basename, join } from "node:path";
import { readText, stat } from "../../../base/files.ts";
import { asList, asText, type Foreign, parseObject } from "../../../base/json.ts";
import { type Line, lines } from "../../../base/lines.ts";
import type { Database, Row } from "../../../base/sqlite.ts";
import { moveAll } from "../../../plan/merge.ts";
import type { Edit, RowChange, Step, Unit } from "../../../plan/steps.ts";
import type { Move, Moves, Store, Task } from "../../contract/agent.ts";
import { splicing, stringEdits } from "../../shared/repoint.ts";
import { sqlSteps } from "../../shared/rows.ts";
import { setText } from "../../shared/small_files.ts";
import { oneTask } from "../../shared/tasks.ts";
import { type AethonHistory, type AethonSession, type AethonState, openDatabase } from "./history.ts";
import {
  CHAT,
  databasePath,
  documentOf,
  DOCUMENTS,
  isRemote,
  LISTED,
  MEMORY,
  memoryFolder,
  memoryKey,
  placesIn,
  PROJECTS,
} from "./layout.ts";

/** For each folder that is left, where it goes. */
type Targets = Map<unknown, string>;

export function relink(store: Store, _history: AethonHistory, moves: Moves<AethonSession, AethonState>): Task[] {
  const ofKind = (kind: string) => moves.folders.filter(({ item }) => item.kind === kind);
  return [
    ...[...Map.groupBy(moves.sessions, ({ item }) => item.tab).values()]
      .flatMap((inTab) => oneTask(inTab, () => moveTab(store, inTab))),
    ...oneTask(ofKind(LISTED), (some) => moveListed(store, some)),
    // After the list, by which memory is keyed.
    ...oneTask(ofKind(MEMORY), (some) => moveMemory(store, some)),
  ];
}

const targetsOf = (moves: Move<{ folder: string }>[]): Targets =>
  new Map(moves.map(({ item, to }) => [item.folder, to]));

/** The edits that give a line's `cwd` another value. */
export function cwdEdits(line: Line | undefined, change: (cwd: string) => string): Edit[] {
  return line ? stringEdits(line, (value, key) => key === "cwd" ? change(value) : value) : [];
}

function moveTab(store: Store, moves: Move<AethonSession>[]): Unit {
  using database = openDatabase(store);
  const targets = targetsOf(moves), { tab } = moves[0].item, chat = join(store.root, "sessions", tab, CHAT);
  const headers = moves.flatMap(({ item: { file, database }, to }) => {
    const [header] = file && !database ? lines({ path: file }) : [];
    return splicing(file!, cwdEdits(header, () => to));
  });
  // Aethon imports this file again at every start.
  const shown = stat(chat) ? [...lines({ path: chat }, { containing: '"cwd"' })] : [];
  return {
    steps: [
      ...headers,
      ...splicing(chat, shown.flatMap((line) => cwdEdits(line, (cwd) => targets.get(cwd) ?? cwd))),
      ...database ? sqlSteps(database.path, tabRows(database, moves, targets)) : [],
    ],
  };
}

function tabRows(database: Database, moves: Move<AethonSession>[], targets: Targets): RowChange[] {
  const tab = { tab_id: moves[0].item.tab };
  const placed = ({ payload_json: text }: Row, cwd: string, holderIn: (payload: Foreign) => Foreign): Row => {
    const payload = parseObject(asText(text)), holder = holderIn(payload);
    if (holder?.cwd) holder.cwd = cwd;
    return { cwd, payload_json: holder?.cwd ? JSON.stringify(payload) : text };
  };
  return [
    ...moves.flatMap(({ item, to }) =>
      database.rows("sessions", { session_id: item.id }).map((row) => (
        { update: "sessions", key: { session_id: item.id }, set: placed(row, to, (payload) => payload?.header) }
      ))
    ),
    ...database.rows("session_tabs", tab).map(({ cwd, label_cwd: label }) => (
      {
        update: "session_tabs",
        key: tab,
        set: { cwd: targets.get(cwd) ?? cwd, label_cwd: targets.get(label) ?? label },
      }
    )),
    ...database.rows("session_local_messages", tab).filter(({ cwd }) => targets.has(cwd)).map((row) => ({
      update: "session_local_messages",
      key: { ...tab, message_id: row.message_id },
      set: placed(row, targets.get(row.cwd)!, (payload) => payload),
    })),
  ];
}

function moveListed(store: Store, moves: Move<AethonState>[]): Unit {
  using database = openDatabase(store);
  const targets = targetsOf(moves);
  const steps = DOCUMENTS.flatMap((key): Step[] => {
    const { value, inFile } = documentOf(store, database, key), path = join(store.root, key);
    const places = [...placesIn(value)].filter(([holder, name]) => targets.has(holder[name]));
    if (places.length === 0) return [];
    for (const [holder, name] of places) holder[name] = targets.get(holder[name]);
    if (key === PROJECTS) dropDoubles(value, new Set(places.map(([holder]) => holder)));
    const text = JSON.stringify(value);
    return inFile
      ? setText(path, text)
      : sqlSteps(databasePath(store), [{ update: "kv_store", key: { namespace: "state", key }, set: { value: text } }]);
  });
  return { steps };
}

/** Where the user has added the new folder already, the entry that came along stays: its tabs and workspaces name it. */
function dropDoubles(list: Foreign, moved: Set<Foreign>): void {
  const projects = asList(list.projects), arrived = projects.filter((project) => moved.has(project));
  list.projects = projects.filter((project) => {
    const kept = !moved.has(project) && !isRemote(project) && arrived.find(({ path }) => path === project.path);
    if (kept && list.activeId === project.id) list.activeId = kept.id;
    return !kept;
  });
}

function moveMemory(store: Store, moves: Move<AethonState>[]): Unit {
  using database = openDatabase(store);
  const projects = documentOf(store, database, PROJECTS).value;
  const pairs = moves.flatMap(({ item, to: root }) =>
    item.paths!.map((from) => {
      const path = join(from, "meta.json"), meta = parseObject(readText(path));
      const key = memoryKey(projects, root), to = memoryFolder(store, key);
      const text = `${JSON.stringify({ ...meta, id: basename(to), key, root }, null, 2)}\n`;
      return { from, to, steps: setText(path, text) };
    })
  );
  return { steps: [...pairs.flatMap(({ steps }) => steps), ...moveAll(pairs)] };
}
