// Which folder a checkpoint covers, and which recorded folder a path lies in.
import { isRepository } from "../../agents/shared/checkouts.ts";
import { attempt } from "../../base/errors.ts";
import { list } from "../../base/files.ts";
import { ancestry } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { readMarker } from "../../projects/markers.ts";
import { isOffLimits } from "../../projects/roots.ts";
import { type Checkpoint, type CheckpointStore, findStore, storeLastAt } from "./store.ts";

export interface RecordedProject {
  project: string;
  store: CheckpointStore;
  /** Newest first. */
  checkpoints: Checkpoint[];
}

/** The nearest marked folder around a folder, or else the folder itself. */
export function markedAround(context: Context, folder: string): string {
  return ancestry(folder).find((path) => !isOffLimits(context, path) && attempt(() => readMarker(path))) ?? folder;
}

/** The git root around a folder, or the marked folder around it, whichever holds the other. */
export function projectAround(context: Context, folder: string): string {
  const marked = markedAround(context, folder);
  const root = ancestry(folder).find((path) => !isOffLimits(context, path) && isRepository(path));
  return root && root.length < marked.length ? root : marked;
}

/** The recorded folder at or above a path. Of several within one project, it is the one that was recorded last. */
export function recordedAround(context: Context, path: string): RecordedProject | undefined {
  const all = [...ancestry(path)].flatMap((project) => {
    // A folder that was deleted or emptied can be known only by its path.
    const store = attempt(() => findStore(context, project)) ??
      (attempt(() => list(project).length === 0) ? storeLastAt(context, project) : undefined);
    return store ? [{ project, store, checkpoints: store.checkpoints() }] : [];
  });
  const top = projectAround(context, path);
  const latest = ({ checkpoints }: RecordedProject) => checkpoints[0]?.at ?? 0;
  return all.filter(({ project }) => project.length >= top.length).sort((a, b) => latest(b) - latest(a))[0] ?? all[0];
}
