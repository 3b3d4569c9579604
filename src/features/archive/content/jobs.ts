import { writeAll } from "../../../base/files.ts";
import { free } from "./frames.ts";
import { type Chunk, ContentStore, Damaged } from "./store.ts";
import { ContentWriter, type Input, Unreadable } from "./writer.ts";

/** Chunks to write out as a new file. */
export interface Extraction {
  to: string;
  chunks: readonly Chunk[];
  size: number;
}

/** A list of jobs that several threads work off together. */
export interface Batch {
  folder: string;
  otherFolders: readonly string[];
  jobs: readonly (Input | Extraction)[];
  /** In shared memory: the number of the next job, and the bytes that are done. */
  counters: BigInt64Array;
}

/** An input's chunks or an extraction's, or why this one job failed. */
export type JobResult = { chunks: readonly Chunk[]; error?: undefined } | { error: string };

export interface Share {
  results: [job: number, result: JobResult][];
  written: number;
}

/** Takes jobs until none is left. Throws when the disk that it writes to fails. */
export async function workOff(
  { folder, otherFolders, jobs, counters }: Batch,
  store = new ContentStore(folder, otherFolders),
  onProgress?: () => void,
): Promise<Share> {
  using writer = new ContentWriter(store);
  const results: Share["results"] = [];
  const onBytes = (count: number) => {
    Atomics.add(counters, 1, BigInt(count));
    onProgress?.();
  };
  for (let i; (i = Number(Atomics.add(counters, 0, 1n))) < jobs.length;) {
    const job = jobs[i];
    try {
      results.push([i, { chunks: "to" in job ? extract(store, job, onBytes) : writer.add(job, onBytes) }]);
    } catch (error) {
      if (!(error instanceof Unreadable || error instanceof Damaged)) throw error;
      results.push([i, { error: error.message }]);
    }
  }
  await writer.finish();
  return { results, written: writer.written };
}

function extract(store: ContentStore, { to, chunks }: Extraction, onBytes: (count: number) => void): readonly Chunk[] {
  using file = Deno.openSync(to, { write: true, createNew: true, mode: 0o600 });
  for (const bytes of store.read(chunks)) {
    writeAll(file, bytes);
    onBytes(bytes.length);
    free(bytes);
  }
  return chunks;
}
