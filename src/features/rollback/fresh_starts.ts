import { attempt } from "../../base/errors.ts";
import { readMarker, writeMarker } from "../../projects/markers.ts";
import { noteStaying, type Rollback } from "./result.ts";
import { isUnsettled } from "./tracking.ts";

/** A copy that was made a project without history gets its source's marker again, so that it can be decided anew. */
export function revertFreshStarts(rollback: Rollback): void {
  const { transaction, operation, reverted } = rollback;
  const { registry, options } = transaction;
  for (const { uuid, source, path } of operation.fresh_starts ?? []) {
    const folder = registry.projects.get(uuid)?.real_path;
    if (folder === undefined || attempt(() => readMarker(folder)) !== uuid || isUnsettled(transaction, uuid)) {
      noteStaying(rollback, `${path} has been moved or forgotten since, and stays as it is.`);
    } else if (!registry.projects.has(source)) {
      noteStaying(rollback, `${folder} stays a project of its own: the one that it was copied from is not tracked.`);
    } else {
      if (options.apply) writeMarker(folder, source);
      registry.drop(uuid);
      registry.undecidedCopies.set(folder, source);
      reverted.records.push({ becomes: "undecided copy", path: folder });
    }
  }
}
