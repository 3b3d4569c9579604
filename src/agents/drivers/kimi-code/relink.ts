import { join } from "node:path";
import { list, mtimeOf, readText, stat } from "../../../base/files.ts";
import { asList, asText, type Foreign } from "../../../base/json.ts";
import type { PathPair } from "../../../base/path_map.ts";
import { moveAll } from "../../../plan/merge.ts";
import { Busy, type Step, type Unit } from "../../../plan/steps.ts";
import type { Move, Moves, Store, Task } from "../../contract/agent.ts";
import { movePrompts, removePrompts } from "../kimi/prompts.ts";
import { setText } from "../../shared/small_files.ts";
import { oneTask, taskPerId, taskPerItem } from "../../shared/tasks.ts";
import { Catalog, type Entries, newEntry } from "./catalog.ts";
import type { KimiCodeFolder, KimiCodeHistory, KimiCodeSession } from "./history.ts";
import { bucketName, inHome, isManaged, leafOf, PROJECT, STATE } from "./layout.ts";
import { live } from "./live.ts";
import { announce, bindingLine, markChanged, type Place, placeOf, stateAt } from "./placing.ts";

type ProjectMove = Move<KimiCodeFolder>;

export function relink(store: Store, history: KimiCodeHistory, moves: Moves<KimiCodeSession, KimiCodeFolder>): Task[] {
  const leaving = new Set(moves.sessions.map(({ item }) => item));
  const staying = history.sessions.filter((session) => !leaving.has(session));
  const projects = moves.folders.filter(({ item }) => item.kind === PROJECT);
  const placed = (move: Move<KimiCodeSession>): [KimiCodeSession, Place] => {
    const { key } = move.item, managed = isManaged(key) ? projects.find(({ item }) => item.entries![key]) : undefined;
    return [move.item, placeOf(store, move.item, move, staying, managed && { key, root: managed.to })];
  };
  return [
    ...taskPerId(moves.sessions, (twins) => moveSessions(store, twins.map(placed))),
    ...projects.flatMap((project) => followCheckout(store, staying, project)),
    ...oneTask(projects, () => moveProjects(store, history, projects, moves.sessions)),
    ...movePrompts(store, history, moves.folders),
  ];
}

function moveSessions(store: Store, placed: [KimiCodeSession, Place][]): Unit {
  const catalog = new Catalog(store);
  const entries = placed.map(([, { key, root }]) => [key, catalog.entries[key] ?? newEntry(root)]);
  return catalog.with(Object.fromEntries(entries), [
    ...placed.flatMap(([{ path }, place]) => [
      ...setText(join(path, STATE), stateAt(store, readText(join(path, STATE)), place)),
      ...list(join(path, "agents")).flatMap(({ name }): Step[] => {
        const wire = join(path, "agents", name, "wire.jsonl"), info = stat(wire);
        const text = info && bindingLine({ path: wire }, name, place);
        return text ? [{ do: "append", path: wire, text, mtime: mtimeOf(info) }] : [];
      }),
    ]),
    ...moveAll(placed.map(([session, place]) => ({ from: session.path, to: place.path }))),
    ...placed.flatMap(([{ key }, place]): Step[] => [
      ...announce(store, place),
      { do: "prune", path: join(store.root, key) },
    ]),
  ]);
}

/** A worktree that stays where it is has its sessions in the bucket of its main checkout, which has moved. */
function followCheckout(store: Store, staying: KimiCodeSession[], { item, to, paths }: ProjectMove): Task[] {
  return staying.filter(({ key, folder, root }) =>
    item.entries![key] && !isManaged(key) && folder && !store.platform.spelling.contains(root, folder)
  ).map((session) => ({
    items: [item],
    plan() {
      if (live(store, { sessions: [session], folders: [] }).some((open) => open.session)) {
        throw new Busy(`a session in its worktree ${session.folder} is open`);
      }
      const place = placeOf(store, session, { to: session.folder, paths }, [], { key: bucketName(to), root: to });
      return moveSessions(store, [[session, place]]);
    },
  }));
}

function moveProjects(
  store: Store,
  history: KimiCodeHistory,
  moves: ProjectMove[],
  sessions: Move<KimiCodeSession>[],
): Unit {
  const leaving = moves.flatMap(({ item }) => Object.keys(item.entries!));
  const kept = new Set(history.folders.flatMap(({ entries = {} }) => Object.keys(entries))).difference(
    new Set(leaving),
  );
  const entries = unused(store, leaving), lists: PathPair[] = [];
  for (const move of moves) {
    for (const [old, entry] of Object.entries(move.item.entries!)) {
      const key = isManaged(old) ? old : bucketName(move.to);
      if (kept.has(key)) continue;
      entries[key] = movedEntry(entry, move);
      // The lists of the sessions whose file snapshots are kept.
      const subfolders = sessions.filter(({ item }) => item.key === old)
        .map(({ item, to }) => [`${old}.${bucketName(item.folder)}`, `${key}.${bucketName(to)}`]);
      lists.push(
        ...[[old, key], ...subfolders].map((names) => names.map((name) => inHome(store, "file-history", name)))
          .map(([from, to]) => ({ from, to })),
      );
    }
  }
  return new Catalog(store).with(entries, moveAll(lists));
}

/** Extra folders are a permission, so they follow only the very same directory. */
function movedEntry(entry: Foreign, { to, paths, sameDirectory }: ProjectMove): Foreign {
  const extra = sameDirectory ? asList(entry.additional_dirs).map((folder) => paths.apply(asText(folder))) : [];
  const name = entry.name === leafOf(entry.root) ? leafOf(to) : entry.name;
  return { ...entry, root: to, name, additional_dirs: extra.length > 0 ? extra : undefined };
}

/** The removal of the entries whose buckets are empty. */
function unused(store: Store, keys: string[]): Entries {
  return Object.fromEntries(keys.filter((key) => list(join(store.root, key)).length === 0).map((key) => [key]));
}

export function remove(store: Store, _history: KimiCodeHistory, { sessions, folders }: KimiCodeHistory): Task[] {
  return [
    ...taskPerItem(sessions, ({ id, path, key }) => ({
      steps: [{ do: "set-aside", path }, markChanged(store, id), { do: "prune", path: join(store.root, key) }],
    })),
    ...taskPerItem(
      folders.filter(({ kind }) => kind === PROJECT),
      ({ entries }) =>
        new Catalog(store).with(unused(store, Object.keys(entries!).filter((key) => !isManaged(key))), []),
    ),
    ...removePrompts(store, folders),
  ];
}
