import { sep } from "node:path";
import { isAbsent } from "../../base/errors.ts";
import { mtimeOf, stampOf } from "../../base/files.ts";
import type { Context } from "../../projects/context.ts";
import { CLUTTER, matcher, OWN, REBUILDABLE } from "../../projects/excludes.ts";
import { Logins } from "./logins.ts";

/** One name below a folder. A `skipped` one could not be recorded, and nothing at or below it is ever changed. */
export interface Entry {
  /** Relative, with `/`. */
  name: string;
  kind: "file" | "folder" | "link" | "skipped";
  mode?: number;
  size?: number;
  mtime?: number;
  /** While a file has this stamp, it has this content. Absent if it was seen too soon after a change to be sure. */
  stamp?: string;
  /** Where a link leads. */
  target?: string;
  /** A file's content, once it is stored: as chunks, or as the name of a clone. */
  chunks?: readonly [hash: string, size: number][];
  clone?: string;
}

export interface Scan {
  /** Each folder comes before what it holds. */
  entries: Entry[];
  /** The names that were not looked at. */
  excluded: string[];
  /** Files and links, and their size. */
  files: number;
  bytes: number;
  /** What has changed since `since`. A folder stands for a name that came or went in it. */
  overtaken: string[];
}

export interface ScanOptions {
  excludes: readonly string[];
  since?: number;
  /** The scan stops as soon as it has seen more than this. */
  limits?: Limits;
}

export interface Limits {
  files: number;
  bytes: number;
}

/** The time of a change comes in whole seconds, and on some disks in steps of two. */
const SETTLED_AFTER_MS = 3000;

export function excludesOf({ settings }: Context): string[] {
  // People write `build/` for a folder, as in a .gitignore.
  const own = settings.checkpoint_excludes.map((glob) => glob.replace(/[\\/]+$/, ""));
  // The older form of a marker lies outside .aht.
  return [".git", ".project-id", ...OWN, ...CLUTTER, ...REBUILDABLE, ...own];
}

export function limitsOf({ settings }: Context): Limits {
  return { files: settings.checkpoint_max_files, bytes: settings.checkpoint_max_mb * 1e6 };
}

/** Which limit a folder is over, as a phrase. */
export function excessOf({ files, bytes }: Limits, limits: Limits): string | undefined {
  if (files > limits.files) return `more than ${limits.files} files (checkpoint_max_files)`;
  if (bytes > limits.bytes) return `more than ${limits.bytes / 1e6} MB (checkpoint_max_mb)`;
}

/** Lists a folder with one stat for each name. It follows no link and enters no other disk. */
export async function scan(context: Context, folder: string, options: ScanOptions): Promise<Scan> {
  const { since = Infinity, limits = { files: Infinity, bytes: Infinity } } = options;
  const isExcluded = await matcher(options.excludes), settled = Date.now() - SETTLED_AFTER_MS;
  const result: Scan = { entries: [], excluded: [], files: 0, bytes: 0, overtaken: [] }, { entries } = result;
  // An undo would put back a login that has expired since, and history as it was before the latest turns.
  const isLogin = new Logins(context, false).below(folder), device = Deno.statSync(folder).dev;
  const changedAt = (info: Deno.FileInfo) => info.ctime?.getTime() ?? mtimeOf(info);
  // An mtime is exact but can be set to anything, so it counts only within the second of the change.
  const isLate = (info: Deno.FileInfo, changed = changedAt(info)) =>
    changed > since || (changed + 1000 > since && mtimeOf(info) > since && mtimeOf(info) <= Date.now());

  function look(path: string, name: string): void {
    const info = Deno.lstatSync(path), mode = (info.mode ?? 0o777) & 0o777;
    if (info.isDirectory) {
      if (info.dev !== device || path === context.dataFolder) return void entries.push({ name, kind: "skipped" });
      const leaves = leavesOf(path);
      entries.push({ name, kind: "folder", mode });
      return walk(path, `${name}/`, leaves);
    }
    if (info.isFile) {
      const stamp = changedAt(info) < settled ? stampOf(info) : undefined;
      entries.push({ name, kind: "file", mode, size: info.size, mtime: mtimeOf(info), stamp });
      result.bytes += info.size;
    } else if (info.isSymlink) entries.push({ name, kind: "link", target: Deno.readLinkSync(path) });
    else return void entries.push({ name, kind: "skipped" });
    result.files++;
    if (isLate(info)) result.overtaken.push(name);
  }

  function walk(holder: string, prefix: string, leaves: string[]): void {
    // Looked at after the listing, its time tells of any name that had gone by then.
    if (since < Infinity && isLate(Deno.statSync(holder))) result.overtaken.push(prefix || "./");
    for (const leaf of leaves) {
      if (result.files > limits.files || result.bytes > limits.bytes) return;
      const name = prefix + leaf;
      try {
        if (isExcluded(leaf)) result.excluded.push(name);
        else if (isLogin(name)) entries.push({ name, kind: "skipped" });
        else look(holder + sep + leaf, name);
      } catch (error) {
        // A name that is not valid UTF-8 is listed under one that does not exist.
        if (isAbsent(error) && !leaf.includes("\ufffd")) result.overtaken.push(name);
        entries.push({ name, kind: "skipped" });
      }
    }
  }

  walk(folder, "", leavesOf(folder));
  return result;
}

function leavesOf(folder: string): string[] {
  const leaves = [];
  for (const { name } of Deno.readDirSync(folder)) leaves.push(name);
  return leaves.sort();
}

/** A name and the folders above it, innermost first. */
export function* upFrom(name: string): Generator<string> {
  for (let end = name.length; end > 0; end = name.lastIndexOf("/", end - 1)) yield name.slice(0, end);
}
