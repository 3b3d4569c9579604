import { join } from "node:path";
import type { PackedFile } from "../../agents/contract/bundle.ts";
import { makeFolder } from "../../base/files.ts";
import type { Progress } from "../../base/progress.ts";
import { runJobs, WorkerPool } from "./content/parallel.ts";
import type { Chunk, ContentStore } from "./content/store.ts";
import { type Entry, openEntry, type Packed } from "./entries.ts";
import { requireRoom } from "./put_back/scratch.ts";

/** Opens archived items as streams, and puts the files of those that are needed into a scratch folder. */
export class Unpacker implements Disposable {
  private readonly chunks = new Map<PackedFile, readonly Chunk[]>();
  private pool?: WorkerPool;
  private written = 0;

  /** Without a `scratch` folder nothing is written, and only damage that is known already is reported. */
  constructor(
    private readonly content: ContentStore,
    private readonly scratch: string | undefined,
    private readonly progress?: Progress,
  ) {}

  open(entry: Entry): Packed {
    const item = openEntry(this.content, entry);
    item.files.forEach((file, i) => this.chunks.set(file, entry.files[i].chunks));
    return item;
  }

  /** Starts threads for all that has been opened, so that they are ready when it is needed. */
  warmUp(): void {
    this.pool ??= new WorkerPool(this.chunks.keys().reduce((sum, { size }) => sum + size, 0));
  }

  /** Gives the reason for each item that could not be unpacked. */
  async fetch(items: readonly Packed[]): Promise<Map<object, string>> {
    const { content, scratch } = this;
    const needed = items.flatMap((item) =>
      item.files.filter((file) => this.chunks.has(file)).map((file) => ({ item, file, chunks: this.chunks.get(file)! }))
    );
    if (scratch === undefined || needed.length === 0) {
      return new Map(
        needed.filter(({ chunks }) => !content.hasAll(chunks)).map(({ item }) => [item, content.damageReason]),
      );
    }
    const jobs = needed.map(({ file, chunks }) => ({
      to: join(scratch, `${this.written++}`),
      chunks,
      size: file.size,
    }));
    requireRoom(scratch, jobs);
    makeFolder(scratch);
    const onProgress = (done: number, total: number) => this.progress?.("Unpacking", done, total);
    const { results } = await runJobs(content, jobs, onProgress, this.pool);
    needed.forEach(({ file }, i) => Object.assign(file, { path: jobs[i].to, stream: undefined, scratch: true }));
    return new Map(results.flatMap(({ error }, i) => error ? [[needed[i].item, error]] : []));
  }

  [Symbol.dispose](): void {
    this.pool?.[Symbol.dispose]();
  }
}
