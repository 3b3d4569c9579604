import { basename, join } from "node:path";
import { discard, list, makeFolder, renameOver, stat } from "../../../base/files.ts";
import { soundFrame } from "./check.ts";
import { type Pack, PACK_SIZE, PackWriter, type Row } from "./packs.ts";
import type { ContentStore } from "./store.ts";

// All of this is for the one process that may write to the store.

/** A pack is written anew only for a good gain, since a copy of the store has to fetch it again. */
const WASTE = 0.25;
const MOST_SMALL_PACKS = 200;

/** Takes a damaged file out of use, and keeps it for whoever wants to look at it. */
export function quarantine({ folder }: ContentStore, path: string): void {
  makeFolder(join(folder, "damaged"));
  renameOver(path, join(folder, "damaged", basename(path)));
}

/** Removes what killed writers have left in a folder. */
export function discardDrafts(folder: string): void {
  for (const { name } of list(folder)) if (name.endsWith(".tmp")) discard(join(folder, name));
}

export function storedBytes({ packFolder }: ContentStore): number {
  return list(packFolder).reduce((sum, { name }) => sum + (stat(join(packFolder, name))?.size ?? 0), 0);
}

/**
 * Replaces damaged packs, and frees the room of chunks that are no longer needed; with `thorough`, of every one. What
 * is needed from a pack is read back, written to a new pack and on the disk before the old pack goes.
 */
export async function collect(
  store: ContentStore,
  isNeeded: (hash: string) => boolean,
  { thorough = false } = {},
): Promise<void> {
  const leaving = packsToReplace(store, isNeeded, thorough);
  const safe = new Set<string>();
  using writer = new PackWriter(store.packFolder);
  for (const pack of leaving) {
    for (const row of pack.rows) {
      const [hash] = row;
      if (!isNeeded(hash) || safe.has(hash)) continue;
      const stays = store.placesOf(hash).some((place) => !leaving.has(place.pack) && soundFrame(store, place));
      const frame = stays ? undefined : soundFrame(store, { pack, row });
      if (frame) writer.add(hash, frame);
      if (frame || stays) safe.add(hash);
    }
  }
  await writer.finish();
  for (const { path, rows, hasTable } of leaving) {
    if (hasTable && rows.every(([hash]) => safe.has(hash) || !isNeeded(hash))) discard(path);
    else quarantine(store, path);
  }
  if (leaving.size > 0) store.refresh();
  store.saveDamage();
}

function packsToReplace(store: ContentStore, isNeeded: (hash: string) => boolean, thorough: boolean): Set<Pack> {
  const isSmall = ({ rows }: Pack) => bytesIn(rows) < PACK_SIZE / 16;
  const crowded = store.packs.filter(isSmall).length > MOST_SMALL_PACKS;
  const isWasteful = ({ rows }: Pack) =>
    bytesIn(rows.filter(([hash]) => !isNeeded(hash))) > (thorough ? 0 : bytesIn(rows) * WASTE);
  return new Set(store.packs.filter((pack) => store.isDamaged(pack) || isWasteful(pack) || (crowded && isSmall(pack))));
}

export function bytesIn(rows: readonly Row[]): number {
  return rows.reduce((sum, [, , length]) => sum + length, 0);
}
