// The bytes of files: into a store, out of it, and compared with it.
import { join, sep } from "node:path";
import { digest } from "../../base/builtins.ts";
import { attempt } from "../../base/errors.ts";
import { discard, lstat, makeFolder, mtimeOf, stampOf } from "../../base/files.ts";
import type { Progress } from "../../base/progress.ts";
import { cloneFile } from "../../platform/local_copies.ts";
import type { Context } from "../../projects/context.ts";
import { runJobs } from "../archive/content/parallel.ts";
import { Damaged } from "../archive/content/store.ts";
import { type Contents, filesAt, readNext, requireSpace } from "../trees/contents.ts";
import type { LeftOut } from "../trees/left_out.ts";
import type { Entry } from "../trees/scan.ts";
import type { CheckpointStore } from "./store.ts";

/** Below this size, compressing a file is quicker than starting the program that clones it. */
const CLONE_FROM = 8 << 20;

export interface Stored {
  /** Bytes that the store has grown by. */
  written: number;
  /** The files that changed while they were read. */
  changed: string[];
  /** The files that were not read. Their entries are `skipped` now. */
  leftOut: LeftOut[];
}

/** Stores the files among the entries that have no content yet. */
export async function storeFiles(
  context: Context,
  store: CheckpointStore,
  folder: string,
  entries: readonly Entry[],
  progress?: Progress,
): Promise<Stored> {
  const leftOut: LeftOut[] = [];
  const leaveOut = (file: Entry, reason: LeftOut["reason"]) => {
    Object.assign(file, { kind: "skipped", stamp: undefined });
    leftOut.push({ name: file.name, reason });
  };
  const pathOf = ({ name }: Entry) => folder + sep + name;
  const wanted = entries.filter(({ kind, chunks, clone }) => kind === "file" && !chunks && !clone);
  // Reading one would download it.
  for (const file of wanted) if (context.platform.isEvicted?.(pathOf(file))) leaveOut(file, "evicted");
  const files = wanted.filter(({ kind }) => kind === "file");
  if (files.length === 0) return { written: 0, changed: [], leftOut };

  await cloneLargeFiles(context, store, folder, files);
  const rest = files.filter(({ clone }) => !clone);
  requireSpace(store.folder, rest);
  const jobs = rest.map((file) => ({ path: pathOf(file), size: file.size! }));
  const { results, written } = await runJobs(
    store.content,
    jobs,
    (done, total) => progress?.("Recording", done, total),
  );
  for (const [i, result] of results.entries()) {
    if (result.error === undefined) rest[i].chunks = result.chunks;
    else leaveOut(rest[i], "unreadable");
  }
  const changed = files.filter((file) => hasChanged(file, pathOf(file)));
  for (const file of changed) file.stamp = undefined;
  return { written, changed: changed.map(({ name }) => name), leftOut };
}

async function cloneLargeFiles(
  context: Context,
  store: CheckpointStore,
  folder: string,
  files: Entry[],
): Promise<void> {
  for (const file of files.filter(({ size }) => size! >= CLONE_FROM)) {
    const clone = crypto.randomUUID();
    const path = store.path("clones", clone);
    makeFolder(store.path("clones"));
    const isCloned = await cloneFile(context, join(folder, file.name), path) && lstat(path)?.size === file.size;
    if (!isCloned) return discard(path);
    file.clone = clone;
  }
}

function hasChanged({ size, mtime, stamp }: Entry, path: string): boolean {
  const info = attempt(() => lstat(path));
  return !info || info.size !== size || mtimeOf(info) !== mtime || (stamp !== undefined && stampOf(info) !== stamp);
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
