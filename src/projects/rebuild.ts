import { isAbsolute } from "node:path";
import { attempt, messageOf } from "../base/errors.ts";
import { FolderIndex } from "../base/path_map.ts";
import { count } from "../base/text.ts";
import { ancestry, realPath } from "../base/typed_path.ts";
import { isInTrash } from "../platform/disks.ts";
import type { Context, RecordedPlace } from "./context.ts";
import { lineageFile, readLineage } from "./lineage.ts";
import { MARKER_FOLDERS, readMarker } from "./markers.ts";
import { walkFolders, watchRoots } from "./roots.ts";
import type { State } from "./state.ts";
import { surveyStores } from "./stores.ts";

/**
 * Completes a registry whose file was missing or damaged, and which has been read from its backup if there is one. Each
 * project is entered where its history is filed, so that a move since then is found like any other. Gives sentences for
 * the user, and none for a first run.
 */
export async function rebuildRegistry(context: Context, state: State): Promise<string[]> {
  const { registry } = state;
  const notes: string[] = [];
  const archived = await context.archivedPlaces?.(context).catch((error) => {
    notes.push(`The archive could not be read for the list of projects: ${messageOf(error)}`);
  });
  const relinked = relinkedPlaces(context);
  const recorded = latestByProject([...archived ?? [], ...relinked]);
  const mayBeFirstRun = registry.loss === "missing" && !registry.isFromBackup;
  if (mayBeFirstRun && recorded.size === 0) return [];

  catchUp(state, latestByProject(relinked));
  const used = await foldersWithHistory(context, state);
  const marked = markedFolders(context, used);
  const isUnknown = (id: string) => !registry.projects.has(id) && !registry.forgotten.has(id);
  const isUsed = new FolderIndex(
    context.platform.spelling,
    used.flatMap((folder) => [...ancestry(folder)]).map((folder) => [folder, true]),
  );
  for (const { project, folder } of recorded.values().filter(({ project }) => isUnknown(project))) {
    // A backup of the registry lacks a folder that is gone only because it was pruned.
    const mayExist = marked.has(project) || (!registry.isFromBackup && !attempt(() => readMarker(folder)));
    if (marked.get(project)?.includes(folder)) registry.place(project, folder);
    else if (mayExist && isUsed.at(folder)) registry.projects.set(project, { real_path: folder, stores: {} });
  }
  for (const [project, folders] of marked.entries().filter(([project]) => isUnknown(project))) {
    registry.place(project, folders.find((folder) => isUsed.at(folder)) ?? folders[0]);
  }
  // An archive alone may have come from another machine.
  if (mayBeFirstRun) return notes;
  return [
    ...notes,
    `${registry.path} was ${registry.loss}, and has been rebuilt: ${count(registry.projects.size, "project")}.`,
  ];
}

/** Where relinks and copies have put each project's history. For a folder that is not tracked, the id is a path. */
function relinkedPlaces({ dataFolder }: Context): RecordedPlace[] {
  const records = readLineage(lineageFile(dataFolder)).filter(({ project }) => !isAbsolute(project));
  return records.map(({ project, to, at }) => ({ project, folder: to, at }));
}

function latestByProject(places: RecordedPlace[]): Map<string, RecordedPlace> {
  return new Map(places.toSorted((a, b) => a.at - b.at).map((place) => [place.project, place]));
}

/** The backup may be from before a relink, which must not be done again: a swap would be undone. */
function catchUp({ registry, claims }: State, relinked: Map<string, RecordedPlace>): void {
  for (const [id, project] of registry.projects) {
    const place = relinked.get(id);
    const isUnderWay = claims.assignmentsOf(id).length > 0;
    if (place && !isUnderWay && place.at >= Date.parse(project.updated_at ?? "")) project.real_path = place.folder;
  }
}

async function foldersWithHistory(context: Context, state: State): Promise<string[]> {
  const surveys = await surveyStores(context, state);
  return [...new Set(surveys.flatMap(({ items }) => items.map(({ folder }) => folder)))].filter(isAbsolute);
}

/** By project, the folders with its marker: in the roots, in the home folder, and wherever an agent has worked. */
function markedFolders(context: Context, used: string[]): Map<string, string[]> {
  const candidates = new Set(used.flatMap((folder) => [...ancestry(folder)]));
  const roots = [...watchRoots(context).roots, context.home];
  for (const [folder, entries] of walkFolders(context, roots, { depth: context.settings.scan_max_depth })) {
    if (entries.some(({ name }) => MARKER_FOLDERS.includes(name))) candidates.add(folder);
  }
  const marked = new Map<string, string[]>();
  for (const folder of candidates) {
    const id = attempt(() => readMarker(folder));
    if (id && !isInTrash(folder)) marked.set(id, [...marked.get(id) ?? [], realPath(folder)]);
  }
  return marked;
}
