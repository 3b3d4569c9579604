import { digest } from "../../../base/builtins.ts";
import { free, fromFrame } from "./frames.ts";
import type { Pack } from "./packs.ts";
import type { ContentStore, Place } from "./store.ts";

/** The frame, if it holds what its row says. */
export function soundFrame(store: ContentStore, place: Place): Uint8Array | undefined {
  const frame = store.frame(place);
  const bytes = frame && fromFrame(frame);
  if (!bytes) return undefined;
  const hash = digest("sha256", bytes);
  free(bytes);
  return hash === place.row[0] ? frame : undefined;
}

/** Reads frames back, marks those that are damaged, and says whether all are sound. */
export function checkFrames(store: ContentStore, places: Iterable<Place>): boolean {
  let allSound = true;
  for (const place of places) {
    const frame = soundFrame(store, place);
    store.markFrame(place, frame !== undefined);
    if (frame) free(frame);
    else allSound = false;
  }
  return allSound;
}

/** Reads whole packs back, and gives those that are damaged. */
export function checkPacks(
  store: ContentStore,
  packs: readonly Pack[],
  onProgress?: (done: number, total: number) => void,
): Pack[] {
  for (const [done, pack] of packs.entries()) {
    onProgress?.(done, packs.length);
    checkFrames(store, pack.rows.map((row) => ({ pack, row })));
  }
  return packs.filter((pack) => store.isDamaged(pack));
}
