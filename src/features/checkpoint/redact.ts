// Takes the files that hold a credential out of checkpoints. Changing their content instead would have an undo write
// the filler into the user's files.
import type { Source } from "../../base/source.ts";
import type { Entry } from "../trees/scan.ts";
import { isStored, storedIn } from "./contents.ts";
import { keyOfPage, readPages, writePages } from "./pages.ts";
import { type Checkpoint, type CheckpointStore, type Page, writeRecord } from "./store.ts";
import { freeRoom } from "./upkeep.ts";

/** One version of a file, with the newest checkpoint that has it. */
export interface RecordedFile {
  checkpoint: Checkpoint;
  entry: Entry;
  source: Source;
}

function contentKey({ chunks, clone }: Entry): string {
  return clone ?? `${chunks}`;
}

function distinctPages(checkpoints: readonly Checkpoint[]): Map<string, { page: Page; checkpoint: Checkpoint }> {
  const oldestFirst = checkpoints.toReversed().flatMap((checkpoint) =>
    checkpoint.pages.map((page) => ({ page, checkpoint }))
  );
  return new Map(oldestFirst.map((one) => [keyOfPage(one.page), one]));
}

/** Each content that a store has, once. Throws Damaged if a list cannot be read. */
export function* recordedFiles(store: CheckpointStore): Generator<RecordedFile> {
  const contents = storedIn(store);
  const seen = new Set<string>();
  for (const { page, checkpoint } of distinctPages(store.checkpoints()).values()) {
    for (const entry of readPages(store, [page])) {
      if (entry.kind !== "file" || entry.redacted || seen.has(contentKey(entry)) || !isStored(store, entry)) continue;
      seen.add(contentKey(entry));
      yield { checkpoint, entry, source: contents.sourceOf(entry) };
    }
  }
}

/**
 * Replaces the entries of some contents in every checkpoint, and frees every byte that no other entry needs, also
 * those of checkpoints that have expired. Only under the store's lock.
 */
export async function withdrawFiles(
  store: CheckpointStore,
  files: readonly RecordedFile[],
  replace: (entry: Entry) => Entry,
): Promise<void> {
  const unwanted = new Set(files.map(({ entry }) => contentKey(entry)));
  const isUnwanted = (entry: Entry) => entry.kind === "file" && unwanted.has(contentKey(entry));
  const checkpoints = store.checkpoints();
  const replaced = new Map<string, Page>();
  for (const [key, { page }] of files.length > 0 ? distinctPages(checkpoints) : []) {
    const entries = readPages(store, [page]);
    if (!entries.some(isUnwanted)) continue;
    const [[{ chunks }]] = await writePages(store, [
      entries.map((entry) => isUnwanted(entry) ? replace(entry) : entry),
    ]);
    // With no signature, the next checkpoint looks at these files again.
    replaced.set(key, { chunks });
  }
  for (const checkpoint of checkpoints.filter(({ pages }) => pages.some((page) => replaced.has(keyOfPage(page))))) {
    const pages = checkpoint.pages.map((page) => replaced.get(keyOfPage(page)) ?? page);
    writeRecord(store.path("checkpoints", `${checkpoint.id}.json`), { ...checkpoint, pages, inventory: "" });
  }
  await freeRoom(store, { thorough: true });
}
