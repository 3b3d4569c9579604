// Changes what the archive holds, in every snapshot. Only the removal of a credential does this.
import { join } from "node:path";
import type { PackedFile } from "../../agents/contract/bundle.ts";
import { messageOf } from "../../base/errors.ts";
import { discard, list, stat, writeAll } from "../../base/files.ts";
import { type Source, stored } from "../../base/source.ts";
import type { Context } from "../../projects/context.ts";
import { lockArchive, openForChange, summarise } from "./change.ts";
import { ContentWriter } from "./content/writer.ts";
import { type Entry, openEntry, sessionIdOf, type StoredFile } from "./entries.ts";
import { inArchive } from "./layout.ts";
import { freeUnused } from "./prune.ts";
import { Archive } from "./snapshots.ts";

export interface Rewriter {
  /** Whether a file is worth copying out for `change`. */
  wanted(file: PackedFile): boolean;
  /** Changes a scratch copy of the file, and says whether there was anything to change. */
  change(path: string, file: PackedFile, owner: string): boolean;
}

const contentKey = ({ chunks }: StoredFile): string => chunks.join();

/** Each version of each file once. */
function* versions(archive: Archive): Generator<{ entry: Entry; kept: StoredFile; file: PackedFile }> {
  const seen = new Set<string>();
  for (const entry of archive.snapshots().flatMap(({ entries }) => entries)) {
    for (const [i, file] of openEntry(archive.content, entry).files.entries()) {
      const kept = entry.files[i];
      if (seen.has(contentKey(kept))) continue;
      seen.add(contentKey(kept));
      // All that is stored, though a reader may be meant to stop earlier.
      yield { entry, kept, file: { ...file, limit: undefined } };
    }
  }
}

export function archivedSources(context: Context): Iterable<Source> {
  return versions(new Archive(context)).map(({ file }) => file);
}

/**
 * Gives the number of file versions with something to change. With `apply` they are stored anew, and their old bytes
 * are freed once every snapshot names the new ones.
 */
export async function rewriteArchive(context: Context, apply: boolean, rewriter: Rewriter) {
  const notes: string[] = [], fresh = new Map<string, Pick<StoredFile, "chunks" | "size">>(), old = new Set<string>();
  if (!stat(inArchive(context))) return { files: 0, notes };
  using _lock = await lockArchive(context);
  const archive = openForChange(context), scratch = join(archive.folder, "rewrite.tmp");
  using writer = new ContentWriter(archive.content);
  for (const { entry, kept, file } of versions(archive)) {
    const owner = `${entry.agent} ${sessionIdOf(entry) ?? entry.item.folder} in the archive`;
    try {
      if (!rewriter.wanted(file)) continue;
      {
        using copy = Deno.openSync(scratch, { write: true, createNew: true, mode: 0o600 });
        for (const piece of stored(file, 0, Infinity)) writeAll(copy, piece);
      }
      if (!rewriter.change(scratch, file, owner)) continue;
      const { size } = Deno.statSync(scratch);
      fresh.set(contentKey(kept), { size, chunks: apply ? writer.add({ path: scratch, size }) : [] });
      for (const [hash] of kept.chunks) old.add(hash);
    } catch (error) {
      notes.push(`${file.name} of ${owner} was passed over: ${messageOf(error)}`);
    } finally {
      for (const ending of ["", "-wal", "-shm"]) discard(scratch + ending);
    }
  }
  if (!apply) return { files: fresh.size, notes };
  await writer.finish();
  for (const snapshot of [...archive.snapshots()]) {
    if (!snapshot.entries.some(({ files }) => files.some((file) => fresh.has(contentKey(file))))) continue;
    const entries = snapshot.entries.map((entry) => ({
      ...entry,
      files: entry.files.map((file) => ({ ...file, ...fresh.get(contentKey(file)) })),
    }));
    await archive.write([{ ...snapshot, entries }]);
  }
  // Also with nothing to change: a snapshot that was thinned out may have left such bytes behind.
  notes.push(...await freeUnused(archive, { thorough: true, unwanted: old }));
  const damaged = join(archive.folder, "damaged");
  if (list(damaged).length > 0) notes.push(`The damaged files in ${damaged} were not looked through.`);
  summarise(context, archive);
  return { files: fresh.size, notes };
}
