// Healing from another copy of the archive. All of this runs under the archive's lock.
import { join } from "node:path";
import { discard } from "../../base/files.ts";
import { soundFrame } from "./content/check.ts";
import { PackWriter } from "./content/packs.ts";
import { ContentStore } from "./content/store.ts";
import { lostSnapshots } from "./damage.ts";
import { hashesOf } from "./entries.ts";
import { type Archive, readSnapshot } from "./snapshots.ts";

/** Gets from another copy what the archive has lost, and gives notes on that. */
export type FetchLost = (archive: Archive) => Promise<string[]>;

/** The chunks that the latest snapshots need, and that are missing or known to be damaged. */
export function lostChunks(archive: Archive): Set<string> {
  const needed = archive.latestSnapshots().flatMap(({ entries }) => hashesOf(entries));
  return new Set(needed.filter((hash) => !archive.content.has(hash)));
}

/** Takes from a part of another archive whatever this one has lost and that one has sound. */
export async function healFrom(archive: Archive, folder: string): Promise<void> {
  for (const name of lostSnapshots(archive)) {
    const snapshot = readSnapshot(join(folder, "snapshots", name));
    if (!snapshot) continue;
    await archive.write([snapshot]);
    discard(join(archive.damagedFolder, name));
  }
  const other = new ContentStore(folder);
  using writer = new PackWriter(archive.content.packFolder);
  for (const hash of lostChunks(archive)) {
    const frame = other.placesOf(hash).values().map((place) => soundFrame(other, place)).find(Boolean);
    if (frame) writer.add(hash, frame);
  }
  await writer.finish();
  archive.content.refresh();
}
