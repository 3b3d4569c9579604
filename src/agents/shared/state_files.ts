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

/** The states that a place holds for a folder. Empty subfolders do not count. */
export function statesAt(place: string, folder: string, kinds: readonly StateKind[]): FileState[] {
  const entries = list(place);
  return kinds.flatMap(({ kind, minor, names: pattern }) => {
    const names = entries.filter(({ name, isDirectory }) =>
      pattern.test(name) && (!isDirectory || list(join(place, name)).length > 0)
    ).map(({ name }) => name);
    return names.length > 0 ? [{ kind, minor, folder, place, names }] : [];
  });
}

/** Finds the folders that have a key. If none has, their ancestors are tried. Keys are computed at first use. */
export function foldersByKey(folders: readonly string[], keyOf: (folder: string) => string): (key: string) => string[] {
  const known = [...new Set(folders)].filter(Boolean);
  let byKey: Map<string, string[]> | undefined;
  let ancestorsByKey: Map<string, string[]> | undefined;
  return (key) => {
    byKey ??= Map.groupBy(known, keyOf);
    if (byKey.has(key)) return byKey.get(key)!;
    ancestorsByKey ??= Map.groupBy(new Set(known.flatMap((folder) => [...ancestry(folder)])), keyOf);
    return ancestorsByKey.get(key) ?? [];
  };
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

/** When a new folder took the old path, if the agent has been used in it. Otherwise Infinity. */
export function successorSince({ sessions }: History, { item, before = Infinity }: Move<FolderState>): number {
  return sessions.some(({ folder, began }) => folder === item.folder && began >= before) ? before : Infinity;
}

/** Moves states as one batch, so that swaps work. State that another folder uses too is copied. */
export function moveStates(
  history: FileStateHistory,
  moves: readonly Move<FileState>[],
  placeOf: (move: Move<FileState>) => string,
): Step[] {
  const copies = new Map<string, Step>();
  const renames: PathPair[] = [];
  const emptied = new Set<string>();
  for (const move of moves) {
    const { place } = move.item;
    const target = placeOf(move);
    const userMoves = usersOf(history, move.item).map((user) => moves.find(({ item }) => item === user));
    const allUsersLeave = userMoves.every((other) => other && placeOf(other) !== place);
    // The last user to leave takes the files, and the others get copies.
    const takesFiles = allUsersLeave && userMoves.at(-1) === move;
    for (const name of filesMadeBefore(move.item, successorSince(history, move))) {
      const from = join(place, name);
      const to = join(target, name);
      if (takesFiles) {
        renames.push({ from, to });
        for (const folder of foldersBetween(place, from)) emptied.add(folder);
      } else {
        const [step] = packFile(name, from).flatMap((file) => addMissing(to, file));
        if (step) copies.set(to, step);
      }
    }
  }
  const prunes = [...emptied].sort().reverse().map((path): Step => ({ do: "prune", path }));
  return [...copies.values(), ...moveAll(renames), ...prunes];
}

function filesMadeBefore(state: FileState, time: number): string[] {
  return filesOf(state).filter((name) => (stat(join(state.place, name))?.birthtime?.getTime() ?? 0) < time);
}

function foldersBetween(top: string, file: string): string[] {
  return [...ancestry(dirname(file))].filter((folder) => folder.length > top.length);
}

export function packState(state: FileState): PackedFolder {
  return packFolder(state, filesOf(state).flatMap((name) => packFile(name, join(state.place, name))));
}

/** Adds the files that the place lacks, and only those whose names fit the kind. */
export function unpackState({ kind, files }: PackedFolder, place: string, kinds: readonly StateKind[]): Step[] {
  const pattern = kinds.find((candidate) => candidate.kind === kind)?.names;
  return files.filter(({ name }) => pattern?.test(name.split("/")[0]))
    .flatMap((file) => addMissing(inside(place, file.name), file));
}

/** Sets a state aside, unless a folder that is not `leaving` uses it too. */
export function removeState(history: FileStateHistory, state: FileState, leaving: readonly FileState[]): Step[] {
  if (usersOf(history, state).some((user) => !leaving.includes(user))) return [];
  return setAside(...state.names.map((name) => join(state.place, name)));
}
