import { join } from "node:path";
import { attempt, Failure, Refused } from "../../base/errors.ts";
import { discard, list, lstat, stampOf } from "../../base/files.ts";
import { haveSameContent } from "../../base/same_content.ts";
import type { Platform } from "../../platform/platform.ts";

/** The time of a change comes in whole seconds, and on some disks in steps of two. */
const SETTLED_AFTER_MS = 3000;

/** A copy of a folder that is in use, which can be brought up to date. Names are relative, and empty for the top. */
export class FolderCopy {
  /** For each file that was found equal to its copy, a stamp that any later change alters. */
  private readonly compared = new Map<string, string>();

  /** With `replacesSource`, a source that could not be compared or removed in whole is refused. */
  constructor(private readonly platform: Platform, readonly path: string, private readonly replacesSource: boolean) {}

  async make(source: string): Promise<void> {
    // The system's copy also fails for a file that vanishes meanwhile. A lasting failure recurs in the update.
    await this.platform.copyFolder(source, this.path).catch(() => {});
    await this.update(source);
  }

  /** Compares the copy with the source, and copies or removes what differs. */
  async update(source: string): Promise<void> {
    await this.updateEntry(source, "", Deno.lstatSync(source).dev);
  }

  /** Whether a file is as it was when it was found equal to its copy. */
  isUnchanged(name: string, info: Deno.FileInfo): boolean {
    return this.compared.get(name) === stampOf(info);
  }

  private async updateEntry(source: string, name: string, device: number): Promise<void> {
    const from = join(source, name);
    const to = join(this.path, name);
    const info = lstat(from);
    if (this.replacesSource) refuseUnmovable(from, info, device);
    if (!info) return discardTree(to);
    if (info.isDirectory) return await this.updateFolder(source, name, device);
    if (!hasContent(info) || this.isUnchanged(name, info)) return;

    const isSettled = (info.ctime?.getTime() ?? Infinity) < Date.now() - SETTLED_AFTER_MS;
    this.compared.delete(name);
    if (!haveSameContent(from, to)) return await this.replace(from, to);
    if (info.isFile && lstat(to)?.mode !== info.mode) attempt(() => Deno.chmodSync(to, info.mode! & 0o7777));
    if (isSettled) this.compared.set(name, stampOf(info));
  }

  private async updateFolder(source: string, name: string, device: number): Promise<void> {
    const from = join(source, name);
    const to = join(this.path, name);
    if (!lstat(to)?.isDirectory) await this.replace(from, to);
    const leaves = list(from).map((entry) => entry.name);
    const copied = list(to).map((entry) => entry.name);
    if (copied.length < leaves.length) refuseMergedNames(from, to, leaves);
    // On a disk without extended attributes, macOS keeps them in files named `._*`.
    const extra = new Set(copied.filter((leaf) => !leaf.startsWith("._")));
    for (const leaf of extra.union(new Set(leaves))) await this.updateEntry(source, join(name, leaf), device);
  }

  private async replace(from: string, to: string): Promise<void> {
    discardTree(to);
    try {
      await this.platform.copyFolder(from, to);
    } catch (error) {
      const info = lstat(from);
      // What is missing from a folder's copy is copied, or fails, name by name.
      if (info && !(info.isDirectory && lstat(to))) throw error;
    }
  }
}

function refuseUnmovable(path: string, info: Deno.FileInfo | undefined, device: number): void {
  // Such a name is listed under one that does not exist.
  if (!info && path.includes("\ufffd")) {
    throw new Refused(`The name of ${path} is not valid UTF-8, so its copy cannot be checked. Rename it, or use mv.`);
  }
  if (info?.isDirectory && info.dev !== device) throw new Refused(`Another disk is mounted at ${path}. Unmount it.`);
}

/** A disk that ignores case makes one file of `Makefile` and `makefile`. */
function refuseMergedNames(from: string, to: string, leaves: readonly string[]): void {
  const copied = new Set(list(to).map(({ name }) => name));
  const alike = Map.groupBy(leaves, (leaf) => leaf.normalize().toLowerCase());
  for (const names of alike.values().filter((names) => names.length > 1)) {
    if (names.some((name) => !copied.has(name) && lstat(join(to, name)))) {
      throw new Failure(`The other disk cannot tell ${names.join(" from ")} in ${from}. Rename one of them.`);
    }
  }
}

/** Sockets and pipes hold nothing that could be lost. */
export function hasContent(info: Deno.FileInfo): boolean {
  return info.isFile || info.isSymlink;
}

/** Removes a copy that aht has made, also where it has read-only folders. */
export function discardTree(path: string): void {
  try {
    discard(path);
  } catch {
    makeWritable(path);
    discard(path);
  }
}

function makeWritable(folder: string): void {
  attempt(() => Deno.chmodSync(folder, 0o700));
  for (const entry of list(folder)) if (entry.isDirectory) makeWritable(join(folder, entry.name));
}
