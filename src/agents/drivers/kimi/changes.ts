import { basename, dirname, join } from "node:path";
import { list, mtimeOf, readText, stat } from "../../../base/files.ts";
import { asList, asText, type Foreign, parseObject } from "../../../base/json.ts";
import type { PathMap } from "../../../base/path_map.ts";
import { textOf } from "../../../base/source.ts";
import { moveAll } from "../../../plan/merge.ts";
import { Busy, type Step, type Unit } from "../../../plan/steps.ts";
import type { Arrivals, ArrivingSession, FolderState, Move, Moves, Store, Task } from "../../contract/agent.ts";
import { filesUnder, packTree } from "../../contract/bundle.ts";
import { placeByKey } from "../../shared/arriving.ts";
import { pathOfId, type Placed, SESSION, withContent, writeFolder } from "../../shared/session_folders.ts";
import { setText } from "../../shared/small_files.ts";
import { oneTask, setAside, taskEach, taskPerId, taskPerItem } from "../../shared/tasks.ts";
import type { KimiHistory, KimiSession } from "./history.ts";
import { bucketOf, catalogFile, CONTEXT, ENTRY, isLocal, readEntries, running, STATE, WIRE } from "./layout.ts";
import { movePrompts, removePrompts, unpackPrompts } from "./prompts.ts";

type Stay = Pick<KimiSession, "id" | "folder" | "updated">;

const isEntry = ({ kind }: FolderState): boolean => kind === ENTRY;

function editCatalog(store: Store, change: (entries: Foreign[]) => Foreign[]): Step[] {
  const was = readEntries(store), value = change(structuredClone(was ?? []));
  if (JSON.stringify(value) === JSON.stringify(was ?? [])) return [];
  // Kimi writes the file whole and with no lock, and empties a session whose folder has lost its entry.
  if (running(store).length > 0) throw new Busy("Kimi CLI is running");
  return [{ do: "edit", path: catalogFile(store), changes: [{ at: ["work_dirs"], value, was }] }];
}

/**
 * Lists the folders that sessions arrive in, and keeps `last_session_id`, which `--continue` needs, on a session that is
 * there. It must come first in a unit: resuming by id in a folder that is not listed empties the session.
 */
function enter(store: Store, arriving: Stay[], leaving: Stay[]): Step[] {
  return editCatalog(store, (entries) => {
    for (const path of new Set([...arriving, ...leaving].map(({ folder }) => folder).filter(Boolean))) {
      const here = (stays: Stay[]) => stays.filter(({ folder }) => folder === path);
      const gone = new Set(here(leaving).map(({ id }) => id));
      const staying = sessionsIn(store, path).filter(({ id }) => !gone.has(id));
      let entry = entries.find((entry) => entry.path === path && isLocal(entry));
      if (!entry) entries.push(entry = { path, kaos: "local" });
      const last = staying.find(({ id }) => id === entry.last_session_id);
      const candidates = [...last ? [last] : staying, ...here(arriving)];
      entry.last_session_id = candidates.sort((a, b) => b.updated - a.updated)[0]?.id ?? null;
    }
    return entries;
  });
}

function sessionsIn(store: Store, folder: string): Stay[] {
  const bucket = bucketOf(store, folder);
  return list(bucket).flatMap(({ name }) => {
    const info = name.endsWith(".jsonl") ? stat(join(bucket, name)) : stat(join(bucket, name, CONTEXT));
    return info ? [{ id: name.replace(/\.jsonl$/, ""), folder, updated: mtimeOf(info) }] : [];
  });
}

function dropEntries(store: Store, states: FolderState[]): Unit {
  const empty = states.map(({ folder }) => folder).filter((folder) => list(bucketOf(store, folder)).length === 0);
  return {
    steps: editCatalog(store, (entries) => entries.filter((entry) => !(isLocal(entry) && empty.includes(entry.path)))),
  };
}

function stateAt(text: string, paths: PathMap): string {
  const state = parseObject(text), extra = asList(state?.additional_dirs).map(asText);
  const moved = extra.map((folder) => paths.apply(folder));
  return moved.join() === extra.join() ? text : JSON.stringify({ ...state, additional_dirs: moved }, null, 2);
}

export function relink(store: Store, history: KimiHistory, { sessions, folders }: Moves<KimiSession>): Task[] {
  return [
    ...taskPerId(sessions, (moves) => moveSessions(store, moves)),
    ...oneTask(
      folders.filter(({ item }) => isEntry(item)),
      (moves) => dropEntries(store, moves.map(({ item }) => item)),
    ),
    ...movePrompts(store, history, folders),
  ];
}

function moveSessions(store: Store, moves: Move<KimiSession>[]): Unit {
  return {
    steps: [
      ...enter(store, moves.map(({ item, to }) => ({ ...item, folder: to })), moves.map(({ item }) => item)),
      ...moves.flatMap(({ item, paths }) => {
        const path = join(item.path, STATE), text = readText(path);
        return text ? setText(path, stateAt(text, paths)) : [];
      }),
      ...moveAll(
        moves.map(({ item: { path }, to }) => ({ from: path, to: join(bucketOf(store, to), basename(path)) })),
      ),
      ...moves.map(({ item }): Step => ({ do: "prune", path: dirname(item.path) })),
    ],
  };
}

export function unpack(store: Store, history: KimiHistory, { sessions, folders }: Arrivals<KimiSession>): Task[] {
  // A version that has diverged gets another id too, but a new one at each try, so what was held would never be found.
  const copies = sessions.filter(({ item, id }) =>
    id !== item.id && history.sessions.every((there) => there.id !== item.id || there.stamp === item.stamp)
  );
  return [
    ...taskEach(copies, (arrival) => hold(store, arrival)),
    ...taskEach(sessions, (arrival) => unpackSession(store, arrival)),
    ...unpackPrompts(store, folders),
  ];
}

/** A copy cannot be listed while Kimi runs, and its original goes on meanwhile. This keeps the turns that it has now. */
function hold(store: Store, { item, id }: ArrivingSession<KimiSession>): Step[] {
  const held = heldAt(store, id);
  return isHeld(held) || running(store).length === 0 ? [] : writeFolder(held, filesUnder(item.files, SESSION));
}

/** A crash before any file was in place leaves the folder empty. */
function isHeld(held: string): boolean {
  return [CONTEXT, WIRE].some((name) => stat(join(held, name)));
}

/** Not in a bucket, where Kimi would empty it if it were resumed. */
function heldAt(store: Store, id: string): string {
  return pathOfId(join(store.root, ".aht-waiting"), id);
}

function unpackSession(store: Store, arrival: ArrivingSession<KimiSession>): Unit {
  const { item, id, to, paths, replaces, touched } = arrival;
  const bucket = to ? bucketOf(store, to) : placeByKey(store.root, arrival);
  const held = heldAt(store, id), wasHeld = isHeld(held);
  const files = filesUnder(wasHeld ? packTree(SESSION, held) : item.files, SESSION).map(([name, file]): Placed => [
    name,
    name === STATE ? withContent(file, stateAt(textOf(file), paths)) : file,
  ]);
  const release: Step[] = [{ do: "set-aside", path: held, redundant: true }, { do: "prune", path: dirname(held) }];
  if (!files.some(([name]) => name === CONTEXT || name === WIRE)) {
    throw new Error("it is not a Kimi CLI session");
  }
  return {
    steps: [
      ...enter(store, [{ id, folder: to, updated: touched ?? item.updated }], []),
      ...writeFolder(pathOfId(bucket, id), files, replaces?.flat ? undefined : replaces?.path, touched),
      ...replaces?.flat ? setAside(replaces.path) : [],
      ...stat(held) ? release : [],
    ],
  };
}

export function remove(store: Store, _history: KimiHistory, { sessions, folders }: KimiHistory): Task[] {
  return [
    ...taskPerItem(sessions, (session) => ({
      steps: [
        ...enter(store, [], [session]),
        { do: "set-aside", path: session.path },
        { do: "prune", path: dirname(session.path) },
      ],
    })),
    ...taskPerItem(folders.filter(isEntry), (state) => dropEntries(store, [state])),
    ...removePrompts(store, folders),
  ];
}
