import { dirname } from "node:path";
import { attempt } from "../base/errors.ts";
import { list } from "../base/files.ts";
import { FolderIndex } from "../base/path_map.ts";
import { ancestry } from "../base/typed_path.ts";
import type { Search } from "../features/tether/detect.ts";
import type { Context } from "../projects/context.ts";
import { readMarker } from "../projects/markers.ts";
import { watchRoots } from "../projects/roots.ts";
import type { State } from "../projects/state.ts";
import type { FolderChanges } from "./folder_watch.ts";

/** Every place where a project is, or was last seen. */
function placesOf({ registry, claims }: State): [project: string, path: string][] {
  return [
    ...registry.projects.entries().map(([id, { real_path }]): [string, string] => [id, real_path]),
    ...claims.lastSeen,
    ...registry.undecidedCopies.entries().map(([path, id]): [string, string] => [id, path]),
  ];
}

/**
 * The roots, the folders that hold projects, `more`, and the folders above them. Never the inside of a project, unless
 * it holds another, so that a build or an install there makes no events at all.
 */
export function foldersToWatch(context: Context, state: State, more: readonly string[]): Set<string> {
  const folders = new Set([context.home]);
  for (const start of [...watchRoots(context).roots, ...placesOf(state).map(([, path]) => dirname(path)), ...more]) {
    for (const folder of ancestry(start)) {
      if (folders.has(folder)) break;
      folders.add(folder);
    }
  }
  return folders;
}

/** Of the folders that cannot be read, those that keep the watcher from a root or from the folder around a project. */
export function deniedOfInterest(context: Context, state: State, denied: readonly string[]): string[] {
  if (denied.length === 0) return [];
  const { spelling } = context.platform;
  const wanted = [...watchRoots(context).roots, ...placesOf(state).map(([, path]) => dirname(path))];
  const isClosed = (folder: string) => attempt(() => list(folder)) === undefined;
  return denied.filter((folder) => wanted.some((inner) => spelling.contains(folder, inner) && isClosed(inner)));
}

/** The projects that changed folders held, and where to look for them first: where the same directory is now. */
export function searchFor({ platform: { spelling } }: Context, state: State, { gone, come }: FolderChanges): Search {
  const arrivals = new Map(come.entries().map(([path, identity]) => [identity, path]));
  const changed = new FolderIndex(spelling, [...gone.keys(), ...come.keys()].map((path) => [path, path]));
  const projects: string[] = [];
  const places = [...come.keys()];
  for (const [project, path] of placesOf(state)) {
    for (const folder of changed.along(path)) {
      const to = arrivals.get(gone.get(folder)!);
      projects.push(project);
      if (to) places.push(spelling.rebase(path, folder, to));
    }
  }
  return { projects, places };
}

/**
 * A look can find a project in a place that no listing of its parent ever shows, when it moves on at once. So each new
 * place is checked once more, after the listings have been read.
 */
export class NewPlaces {
  private checked?: Set<string>;

  /** The places of the first state that it is shown are taken as checked. */
  in(state: State): [project: string, path: string][] {
    const places = placesOf(state);
    const checked = this.checked ??= new Set(places.map(String));
    return places.filter((place) => !checked.has(String(place)));
  }

  /** A project that has left a checked place and come back is in a new place again. */
  moved(project: string, to: string): void {
    this.checked?.delete(String([project, to]));
  }

  /** The projects that have already left a new place. */
  left(state: State): string[] {
    const left = this.in(state).filter(([project, path]) => attempt(() => readMarker(path)) !== project);
    this.checked = new Set(placesOf(state).map(String));
    return left.map(([project]) => project);
  }
}
