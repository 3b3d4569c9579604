// The bytes of files: into a store, out of it, and compared with it.
import { join } from "node:path";
import { digest } from "../../base/builtins.ts";
import { attempt } from "../../base/errors.ts";
import { discard, lstat, makeFolder, mtimeOf, stampOf } from "../../base/files.ts";
import type { Progress } from "../../base/progress.ts";
import { cloneFile } from "../../platform/local_copies.ts";
import type { Context } from "../../projects/context.ts";
import { runJobs } from "../archive/content/parallel.ts";
import { Damaged } from "../archive/content/store.ts";
import { type Contents, filesAt, readNext, requireSpace } from "../trees/contents.ts";
import type { Entry } from "../trees/scan.ts";
import type { CheckpointStore } from "./store.ts";

/** Below this size, compressing a file is quicker than starting the program that clones it. */
const CLONE_FROM = 8 << 20;

export interface Stored {
  /** Bytes that the store has grown by. */
  written: number;
  /** The files that changed while they were read. */
  changed: string[];
}

/** Stores the files among the entries that have no content yet. One that cannot be read becomes `skipped`. */
export async function storeFiles(
  context: Context,
  store: CheckpointStore,
  folder: string,
  entries: readonly Entry[],
  progress?: Progress,
): Promise<Stored> {
  const files = entries.filter(({ kind, chunks, clone }) => kind === "file" && !chunks && !clone);
  if (files.length === 0) return { written: 0, changed: [] };
  for (const file of files.filter(({ size }) => size! >= CLONE_FROM)) {
    const clone = crypto.randomUUID(), path = store.path("clones", clone);
    makeFolder(store.path("clones"));
    if (await cloneFile(context, join(folder, file.name), path) && lstat(path)?.size === file.size) file.clone = clone;
    else {
      discard(path);
      break;
    }
  }
  const rest = files.filter(({ clone }) => !clone);
  requireSpace(store.folder, rest);
  const { results, written } = await runJobs(
    store.content,
    rest.map(({ name, size }) => ({ path: join(folder, name), size: size! })),
    (done, total) => progress?.("Recording", done, total),
  );
  for (const [i, result] of results.entries()) {
    Object.assign(rest[i], result.error === undefined ? result : { kind: "skipped", stamp: undefined });
  }
  const changed = files.filter(({ name, size, mtime, stamp }) => {
    const info = attempt(() => lstat(join(folder, name)));
    return !info || info.size !== size || mtimeOf(info) !== mtime || (stamp && stampOf(info) !== stamp);
  });
  for (const file of changed) file.stamp = undefined;
  return { written, changed: changed.map(({ name }) => name) };
}

export function isStored(store: CheckpointStore, { chunks, clone, size }: Entry): boolean {
  return clone ? lstat(store.path("clones", clone))?.size === size : Boolean(chunks && store.content.hasAll(chunks));
}

/** The content of the files that a store has stored. */
export function storedIn(store: CheckpointStore): Contents {
  const clones = filesAt(({ clone }) => store.path("clones", clone!));
  return {
    sourceOf(entry) {
      if (!isStored(store, entry)) throw new Damaged(`The recorded ${entry.name} is missing from ${store.folder}.`);
      return entry.clone ? clones.sourceOf(entry) : { stream: (from) => store.content.read(entry.chunks!, from) };
    },
    isIn: (entry, file) =>
      entry.chunks?.every(([hash, size]) => digest("sha256", readNext(file, size)) === hash) ??
        clones.isIn(entry, file),
  };
}
