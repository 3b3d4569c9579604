import { join } from "node:path";
import { digest } from "../../../base/builtins.ts";
import { discard, list, makeFolder, renameOver, stat, writeAtomic } from "../../../base/files.ts";
import { free, fromFrame, salvageFrames } from "./frames.ts";
import { PACK_SIZE, PackWriter, type Row } from "./packs.ts";
import type { ContentStore } from "./store.ts";
import { ContentWriter } from "./writer.ts";

// All of this is for the one process that may write to the store.

/** A pack is written anew only for a good gain, since a copy of the store has to fetch it again. */
const WASTE = 0.25, MOST_SMALL_PACKS = 200;

/** The frame, if it holds what its row says. */
function soundFrame(store: ContentStore, pack: string, row: Row): Uint8Array | undefined {
  const frame = store.frame(pack, row), bytes = frame && fromFrame(frame);
  if (!bytes) return undefined;
  const hash = digest("sha256", bytes);
  free(bytes);
  return hash === row[0] ? frame : undefined;
}

/** Reads every frame back, and gives the damaged packs. Their damaged frames count as absent from then on. */
export function checkPacks(store: ContentStore, onProgress?: (done: number, total: number) => void): string[] {
  const { packs, places, damaged } = store.index, unsound = new Set<string>();
  let done = 0;
  damaged.clear();
  places.clear();
  for (const [pack, rows] of packs) {
    if (!rows) unsound.add(pack);
    for (const row of rows ?? []) {
      if (soundFrame(store, pack, row)) places.set(row[0], [...places.get(row[0]) ?? [], { pack, row }]);
      else {
        damaged.add(`${pack} ${row[0]}`);
        unsound.add(pack);
      }
    }
    onProgress?.(++done, packs.size);
  }
  return [...unsound];
}

/** Tells later writers of the damaged frames, so that they store that content again. */
export function noteDamage(store: ContentStore): void {
  writeAtomic(store.damageFile, JSON.stringify({ version: 1, frames: [...store.index.damaged] }));
}

/** Takes a damaged file out of use, and keeps it for whoever wants to look at it. */
export function quarantine({ folder }: ContentStore, holder: string, name: string): void {
  makeFolder(join(folder, "damaged"));
  renameOver(join(holder, name), join(folder, "damaged", name));
}

/** Removes what killed writers have left in a folder. */
export function discardDrafts(folder: string): void {
  for (const { name } of list(folder)) if (name.endsWith(".tmp")) discard(join(folder, name));
}

/** Saves what it can from the packs whose table is lost. */
export async function salvagePacks(store: ContentStore): Promise<void> {
  for (const [pack] of [...store.index.packs].filter(([, rows]) => !rows)) {
    using writer = new ContentWriter(store);
    for (const bytes of salvageFrames(Deno.readFileSync(join(store.packFolder, pack)))) {
      writer.put(bytes, digest("sha256", bytes));
    }
    await writer.finish();
    quarantine(store, store.packFolder, pack);
    store.refresh();
  }
}

export function storedBytes({ packFolder }: ContentStore): number {
  return list(packFolder).reduce((sum, { name }) => sum + (stat(join(packFolder, name))?.size ?? 0), 0);
}

/**
 * Frees the room of chunks that are no longer needed; with `thorough`, of every one. What is needed from a pack is
 * read back, written to a new pack and on the disk before the old pack goes.
 */
export async function collect(
  store: ContentStore,
  isNeeded: (hash: string) => boolean,
  { thorough = false } = {},
): Promise<void> {
  const { packs, places, damaged } = store.index, sizeOf = (rows: Row[]) => rows.reduce((sum, row) => sum + row[2], 0);
  const tables = [...packs].flatMap(([pack, rows]) => rows ? [{ pack, rows, size: sizeOf(rows) }] : []);
  const isSmall = ({ size }: { size: number }) => size < PACK_SIZE / 16;
  const crowded = tables.filter(isSmall).length > MOST_SMALL_PACKS;
  const chosen = tables.filter((table) => {
    const waste = sizeOf(table.rows.filter(([hash]) => !isNeeded(hash)));
    return waste > (thorough ? 0 : table.size * WASTE) || (crowded && isSmall(table)) ||
      table.rows.some(([hash]) => damaged.has(`${table.pack} ${hash}`));
  });
  const leaving = new Set(chosen.map(({ pack }) => pack)), safe = new Set<string>();
  using writer = new PackWriter(store.packFolder);
  for (const { pack, rows } of chosen) {
    for (const row of rows.filter(([hash]) => isNeeded(hash) && !safe.has(hash))) {
      const [hash] = row;
      const stays = places.get(hash)?.some(({ pack, row }) => !leaving.has(pack) && soundFrame(store, pack, row));
      const frame = stays ? undefined : soundFrame(store, pack, row);
      if (frame) writer.add(hash, frame);
      if (frame || stays) safe.add(hash);
    }
  }
  await writer.finish();
  for (const { pack, rows } of chosen) {
    if (rows.every(([hash]) => safe.has(hash) || !isNeeded(hash))) discard(join(store.packFolder, pack));
    else quarantine(store, store.packFolder, pack);
  }
  discard(store.damageFile);
  if (chosen.length > 0) store.refresh();
}
