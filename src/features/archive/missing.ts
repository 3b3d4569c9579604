// A snapshot that is gone with its spare leaves no trace, and its content would pass for unused. So `summary.json`
// names each project's newest.
import { join } from "node:path";
import { list, stat, writeAtomic } from "../../base/files.ts";
import { asList } from "../../base/json.ts";
import type { Context } from "../../projects/context.ts";
import { inArchive, readSummary, writeSummary } from "./layout.ts";
import { type Archive, parseSnapshotName, type SnapshotId, snapshotName } from "./snapshots.ts";

export function newestNames(archive: Archive): string[] {
  return [...archive.times].map(([key, [at]]) => snapshotName({ key, at })).sort();
}

/** The snapshots that were a project's newest at the last change, and that are gone with no later one in their place. */
export function missingSnapshots(context: Context): SnapshotId[] {
  const files = ["snapshots", "spares"].flatMap((folder) => list(inArchive(context, folder)));
  const present = Map.groupBy(files.flatMap(({ name }) => parseSnapshotName(name) ?? []), ({ key }) => key);
  const expected = asList(readSummary(context)?.newest).flatMap((name) => parseSnapshotName(name) ?? []);
  return expected.filter(({ key, at }) => !present.get(key)?.some((other) => other.at >= at));
}

/** Puts an empty file among the damaged ones for each missing snapshot. Only under the archive's lock. */
export function recordMissing(context: Context): void {
  for (const id of missingSnapshots(context)) {
    const path = join(inArchive(context, "damaged"), snapshotName(id));
    if (!stat(path)) writeAtomic(path, "");
  }
}

/** Call it before a project's last snapshot is removed on purpose. Only under the archive's lock. */
export function stopExpecting(context: Context, key: string): void {
  const summary = readSummary(context);
  const newest = asList(summary?.newest).filter((name) => parseSnapshotName(name)?.key !== key);
  if (summary) writeSummary(context, { ...summary, newest });
}
