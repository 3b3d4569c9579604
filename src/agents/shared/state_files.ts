// Folder state that is plain files, in a place that an agent derives from the folder.
import { dirname, join } from "node:path";
import { filesBelow, list, stat } from "../../base/files.ts";
import type { PathPair } from "../../base/path_map.ts";
import { ancestry } from "../../base/typed_path.ts";
import { moveAll } from "../../plan/merge.ts";
import type { Step } from "../../plan/steps.ts";
import type { FolderState, History, Move, Session } from "../contract/agent.ts";
import { addMissing, inside, type PackedFolder, packFile, packFolder } from "../contract/bundle.ts";
import { setAside } from "./tasks.ts";

/** One kind of state: the files and folders of a place whose names match. */
export interface StateKind {
  kind: string;
  names: RegExp;
  minor?: boolean;
}

export interface FileState extends FolderState {
  place: string;
  /** What it consists of, directly in `place`. */
  names: string[];
}

type FileStateHistory = History<Session, FileState>;

/** What a place holds for a folder. An empty folder is nothing. */
export function statesAt(place: string, folder: string, kinds: readonly StateKind[]): FileState[] {
  const entries = list(place);
  return kinds.flatMap(({ kind, minor, names: pattern }) => {
    const names = entries.filter(({ name, isDirectory }) =>
      pattern.test(name) && (!isDirectory || list(join(place, name)).length > 0)
    ).map(({ name }) => name);
    return names.length > 0 ? [{ kind, minor, folder, place, names }] : [];
  });
}

/** Finds the folders that a key stands for. An ancestor counts only where no folder itself fits. */
export function foldersByKey(folders: readonly string[], keyOf: (folder: string) => string): (key: string) => string[] {
  const own = [...new Set(folders)].filter(Boolean);
  let near: Map<string, string[]> | undefined, above: typeof near;
  return (key) =>
    (near ??= Map.groupBy(own, keyOf)).get(key) ??
      (above ??= Map.groupBy(new Set(own.flatMap((folder) => [...ancestry(folder)])), keyOf)).get(key) ?? [];
}

function filesOf({ place, names }: FileState): string[] {
  return names.flatMap((name) =>
    stat(join(place, name))?.isDirectory ? filesBelow(join(place, name), `${name}/`) : name
  );
}

/** Folders with one key share their state. */
function usersOf({ folders }: FileStateHistory, { kind, place }: FileState): FileState[] {
  return folders.filter((other) => other.kind === kind && other.place === place);
}

/** The time from which state is that of a new folder at the old path, if the agent has been used in one. */
export function successorSince({ sessions }: History, { item, before = Infinity }: Move<FolderState>): number {
  return sessions.some(({ folder, began }) => folder === item.folder && began >= before) ? before : Infinity;
}

/** Moves states as one batch, so that swaps work. State that another folder uses too is copied. */
export function moveStates(
  history: FileStateHistory,
  moves: readonly Move<FileState>[],
  placeOf: (move: Move<FileState>) => string,
): Step[] {
  const copies = new Map<string, Step>(), renames: PathPair[] = [], emptied = new Set<string>();
  for (const move of moves) {
    const { place } = move.item, target = placeOf(move), since = successorSince(history, move);
    const sharing = usersOf(history, move.item).map((user) => moves.find(({ item }) => item === user));
    const takesThem = sharing.at(-1) === move && sharing.every((other) => other && placeOf(other) !== place);
    for (const name of filesOf(move.item)) {
      const from = join(place, name), to = join(target, name);
      if ((stat(from)?.birthtime?.getTime() ?? 0) >= since) continue;
      if (takesThem) {
        renames.push({ from, to });
        for (let above = dirname(from); above.length > place.length; above = dirname(above)) emptied.add(above);
      } else for (const step of packFile(name, from).flatMap((file) => addMissing(to, file))) copies.set(to, step);
    }
  }
  const prunes = [...emptied].sort().reverse().map((path): Step => ({ do: "prune", path }));
  return [...copies.values(), ...moveAll(renames), ...prunes];
}

export function packState(state: FileState): PackedFolder {
  return packFolder(state, filesOf(state).flatMap((name) => packFile(name, join(state.place, name))));
}

/** Adds the files that the place lacks, and none that belongs on another shelf. */
export function unpackState({ kind, files }: PackedFolder, place: string, kinds: readonly StateKind[]): Step[] {
  const shelf = kinds.find((shelf) => shelf.kind === kind);
  return files.filter(({ name }) => shelf?.names.test(name.split("/")[0]))
    .flatMap((file) => addMissing(inside(place, file.name), file));
}

/** Sets a state aside, unless a folder that is not `leaving` uses it too. */
export function removeState(history: FileStateHistory, state: FileState, leaving: readonly FileState[]): Step[] {
  if (usersOf(history, state).some((user) => !leaving.includes(user))) return [];
  return setAside(...state.names.map((name) => join(state.place, name)));
}
