// A damaged chunk costs part of one file. A damaged snapshot would cost a whole project, so the newest has a spare.
import { join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { discard, list, writeAtomic } from "../../base/files.ts";
import { type Archive, readSnapshot, type SnapshotId, snapshotName } from "./snapshots.ts";

/** Leaves one spare for each project, of its newest snapshot. Only under the archive's lock. */
export function renewSpares(archive: Archive): void {
  const wanted = new Set(archive.times.entries().map(([key, [at]]) => snapshotName({ key, at })));
  const present = new Set(list(archive.spareFolder).map(({ name }) => name));
  for (const name of wanted.difference(present)) {
    const bytes = attempt(() => Deno.readFileSync(join(archive.snapshotFolder, name)));
    if (bytes) writeAtomic(join(archive.spareFolder, name), bytes, { durable: false });
  }
  for (const name of present.difference(wanted)) {
    if (!archive.damaged.has(name)) discard(join(archive.spareFolder, name));
  }
}

/** `renewSpares` then writes it again. */
export function discardDamagedSpare(archive: Archive, id: SnapshotId): void {
  const name = snapshotName(id);
  const path = join(archive.spareFolder, name);
  if (!archive.damaged.has(name) && !readSnapshot(path)) discard(path);
}
