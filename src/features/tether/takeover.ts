import { dirname } from "node:path";
import { attempt } from "../../base/errors.ts";
import { mtimeOf } from "../../base/files.ts";
import type { Spelling } from "../../base/spelling.ts";
import { ancestry, realPath } from "../../base/typed_path.ts";
import { identityIn } from "../../projects/markers.ts";

/** Deno gives a ctime in whole seconds. */
const CTIME_STEP = 1000;

const info = (path: string): Deno.FileInfo | undefined => attempt(() => Deno.statSync(path));
const ctimeOf = (info: Deno.FileInfo): number => info.ctime?.getTime() ?? Infinity;
/** A rename changes a folder's ctime and not its mtime; a change of its entries sets both. */
const lastRenamed = (info: Deno.FileInfo): boolean => ctimeOf(info) > mtimeOf(info);

/**
 * When another folder took the path that a project has left, or undefined if none has. Sessions begun at that path
 * from then on are the other folder's. No system records the moment, so it is narrowed down from the times that a
 * rename leaves on both folders and on their parents.
 *
 * `movedIn` tells by its identity whether the other folder is known to have come from somewhere else. `since` is when the project came.
 */
export function takeoverTime(
  { from, to, sameDirectory }: { from: string; to: string; sameDirectory: boolean },
  { movedIn, since, spelling }: { movedIn: (identity?: string) => boolean; since: number; spelling: Spelling },
): number | undefined {
  const occupant = info(from);
  const project = info(to);
  if (!occupant || spelling.same(realPath(from), to)) return undefined;
  // Any folder that the two paths do not share can be the one that was renamed.
  const own = (
    path: string,
    other: string,
  ) => [path, ...ancestry(dirname(path)).filter((folder) => !spelling.contains(folder, other))];
  const latest = (paths: string[], time: (info: Deno.FileInfo) => number) =>
    Math.max(...paths.map((path) => info(path)).map((info) => info ? time(info) : Infinity));
  const atLatest = Math.min(
    latest(own(from, to).map((path) => dirname(path)), mtimeOf),
    latest(own(from, to), ctimeOf) + CTIME_STEP,
    sameDirectory ? latest(own(to, from), ctimeOf) + CTIME_STEP : Infinity,
  );
  const born = occupant.birthtime?.getTime() ?? 0;
  const leftLater = sameDirectory && project && lastRenamed(project) && ctimeOf(project) > born;
  const madeThere = born >= since && !movedIn(identityIn(occupant)) && !lastRenamed(occupant) && !leftLater;
  return madeThere ? Math.min(born, atLatest) : atLatest;
}
