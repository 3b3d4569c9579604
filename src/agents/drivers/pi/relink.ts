import { basename, dirname, join } from "node:path";
import { filesBelow } from "../../../base/files.ts";
import { asList } from "../../../base/json.ts";
import type { Source } from "../../../base/source.ts";
import { moveAll } from "../../../plan/merge.ts";
import type { Edit, Step } from "../../../plan/steps.ts";
import type { Destination, Move, Moves, Store, Task } from "../../contract/agent.ts";
import { splicing, stringEdits } from "../../shared/repoint.ts";
import { type FileState, moveStates, removeState } from "../../shared/state_files.ts";
import { oneTask, setAside, taskPerId, taskPerItem } from "../../shared/tasks.ts";
import { artifactsOf, type Dialect, headerOf, memoryOf, type PiHistory, type PiSession } from "./history.ts";

interface HeaderChange extends Destination {
  /** The new path of a session that this one may be a fork of, by that session's file name. */
  parents: Map<string, string>;
  id?: string;
  /** It is a subagent's, which may run in a folder of its own. */
  subagent?: boolean;
}

/** A session that is opened by id runs in its header's `cwd`, wherever the file lies. */
export function headerEdits(file: Source, { to, paths, parents, id, subagent }: HeaderChange): Edit[] {
  const header = headerOf(file), added = asList(header?.record.additionalDirectories);
  if (!header) return [];
  return stringEdits(header.line, (value, key) => {
    if (key === "cwd") return subagent ? paths.apply(value) : to;
    if (key === "id") return id ?? value;
    if (key === "parentSession") return parents.get(value.split(/[\\/]/).at(-1)!) ?? value;
    return key === "" && added.includes(value) ? paths.apply(value) : value;
  });
}

/** An emptied folder stays: pi makes it at its start, and loses every turn if it is gone by the first one. */
export function relink(
  dialect: Dialect,
  store: Store,
  history: PiHistory,
  { sessions, folders }: Moves<PiSession, FileState>,
): Task[] {
  const targetOf = ({ item: { path }, to }: Move<PiSession>) =>
    dirname(path) === store.root ? path : join(store.root, dialect.keys(store, to)[0], basename(path));
  const parents = new Map(sessions.map((move) => [basename(move.item.path), targetOf(move)]));
  const rewrites = ({ item: { path }, to, paths }: Move<PiSession>): Step[] =>
    [path, ...subagentsOf(path)].flatMap((file) =>
      splicing(file, headerEdits({ path: file }, { to, paths, parents, subagent: file !== path }))
    );
  const renames = (move: Move<PiSession>) => [
    { from: artifactsOf(move.item.path), to: artifactsOf(targetOf(move)) },
    { from: move.item.path, to: targetOf(move) },
  ];
  return [
    ...taskPerId(sessions, (twins) => [...twins.flatMap(rewrites), ...moveAll(twins.flatMap(renames))]),
    ...oneTask(folders, () => moveStates(history, folders, ({ to }) => memoryOf(store, to))),
  ];
}

function subagentsOf(transcript: string): string[] {
  const folder = artifactsOf(transcript);
  return filesBelow(folder).filter((name) => name.endsWith(".jsonl")).map((name) => join(folder, name));
}

/** Blobs stay, since sessions share them. */
export function remove(history: PiHistory, { sessions, folders }: PiHistory): Task[] {
  return [
    ...taskPerItem(sessions, ({ path }) => setAside(path, artifactsOf(path))),
    ...taskPerItem(folders, (state) => removeState(history, state, folders)),
  ];
}
