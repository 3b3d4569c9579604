import { sep } from "node:path";
import { isAbsent } from "../../base/errors.ts";
import { mtimeOf, stampOf } from "../../base/files.ts";
import type { Context } from "../../projects/context.ts";
import { type ExclusionOptions, Exclusions } from "./exclusions.ts";
import type { LeftOut } from "./left_out.ts";
import { Logins } from "./logins.ts";
import { isMisspelt } from "./names.ts";
import { trackedIn } from "./tracked.ts";

/**
 * One name below a folder. A `skipped` one was there and was not recorded, for an obstacle or for its built-in name.
 * Nothing at or below it is ever changed.
 */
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
  /** Its content held a credential and was removed. The entry still tells whether the file has changed. */
  redacted?: true;
}

export interface Scan {
  /** Each folder comes before what it holds. */
  entries: Entry[];
  leftOut: LeftOut[];
  /** The rule that was applied, which now keeps the built-in names that git tracks. */
  exclusions: Exclusions;
  /** Files and links, and their size. */
  files: number;
  bytes: number;
  /** What has changed since `since`. A folder stands for a name that came or went in it. */
  overtaken: string[];
}

export interface ScanOptions extends ExclusionOptions {
  /** Default: this machine's logins and stores, but not the agents' settings. */
  isLogin?(name: string): boolean;
  enterOtherDisks?: boolean;
  /** Looks at these names in the folder, and at nothing beside them. */
  only?: ReadonlySet<string>;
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

/** The user's patterns for checkpoints. A single name with a slash after it also stands for a link or a file. */
export function excludesOf({ settings }: Context): string[] {
  return settings.checkpoint_excludes.map((pattern) => pattern.replace(/^([^/]+?)[\\/]+$/, "$1"));
}

export function limitsOf({ settings }: Context): Limits {
  return { files: settings.checkpoint_max_files, bytes: settings.checkpoint_max_mb * 1e6 };
}

/** Which limit a folder is over, as a phrase. */
export function excessOf({ files, bytes }: Limits, limits: Limits): string | undefined {
  if (files > limits.files) return `more than ${limits.files} files (checkpoint_max_files)`;
  if (bytes > limits.bytes) return `more than ${limits.bytes / 1e6} MB (checkpoint_max_mb)`;
}

/** Lists a folder with one stat for each name. It follows no link. */
export async function scan(context: Context, folder: string, options: ScanOptions): Promise<Scan> {
  const { since = Infinity, limits = { files: Infinity, bytes: Infinity }, only } = options;
  // An undo would put back a login that has expired since, and history as it was before the latest turns.
  const isLogin = options.isLogin ?? new Logins(context, false).below(folder);
  const exclusions = await Exclusions.of(options);
  const isTracked = trackedIn(context, folder);
  const settled = Date.now() - SETTLED_AFTER_MS;
  const device = Deno.statSync(folder).dev;
  const entries: Entry[] = [];
  const result: Scan = { entries, leftOut: [], exclusions, files: 0, bytes: 0, overtaken: [] };

  /** An mtime is exact but can be set to anything, so it counts only within the second of the change. */
  function isLate(info: Deno.FileInfo): boolean {
    const changed = changedAt(info);
    return changed > since || (changed + 1000 > since && mtimeOf(info) > since && mtimeOf(info) <= Date.now());
  }

  function leaveOut(name: string, reason: LeftOut["reason"]): void {
    result.leftOut.push({ name, reason });
    // These three follow from the name alone. The others can be different at the next scan, so the entries tell of them.
    if (reason !== "own" && reason !== "git" && reason !== "pattern") entries.push({ name, kind: "skipped" });
  }

  function reasonAgainst(name: string, { name: leaf, isDirectory }: Deno.DirEntry): LeftOut["reason"] | undefined {
    const reason = exclusions.reasonFor(name, isDirectory, leaf);
    if (reason === "rebuildable" || reason === "clutter") {
      if (!isTracked(name)) return reason;
      exclusions.keep(name);
    } else if (reason) return reason;
    return isLogin(name) ? "login" : undefined;
  }

  function look(path: string, name: string): void {
    const info = Deno.lstatSync(path);
    const mode = (info.mode ?? 0o777) & 0o777;
    if (info.isDirectory) {
      if (path === context.dataFolder) return leaveOut(name, "login");
      if (info.dev !== device && !options.enterOtherDisks) return leaveOut(name, "other disk");
      const children = childrenOf(path);
      entries.push({ name, kind: "folder", mode });
      return walk(path, `${name}/`, children);
    }
    if (info.isFile) {
      const stamp = changedAt(info) < settled ? stampOf(info) : undefined;
      entries.push({ name, kind: "file", mode, size: info.size, mtime: mtimeOf(info), stamp });
      result.bytes += info.size;
    } else if (info.isSymlink) {
      entries.push({ name, kind: "link", target: Deno.readLinkSync(path) });
    } else return leaveOut(name, "special");
    result.files++;
    if (isLate(info)) result.overtaken.push(name);
  }

  function walk(holder: string, prefix: string, children: Deno.DirEntry[]): void {
    // Looked at after the listing, its time tells of any name that had gone by then.
    if (since < Infinity && isLate(Deno.statSync(holder))) result.overtaken.push(prefix || "./");
    for (const child of children) {
      if (result.files > limits.files || result.bytes > limits.bytes) return;
      const name = prefix + child.name;
      try {
        const reason = reasonAgainst(name, child);
        if (reason) leaveOut(name, reason);
        else look(holder + sep + child.name, name);
      } catch (error) {
        const misspelt = isMisspelt(child.name);
        if (isAbsent(error) && !misspelt) result.overtaken.push(name);
        leaveOut(name, misspelt ? "misspelt" : "unreadable");
      }
    }
  }

  walk(folder, "", childrenOf(folder).filter(({ name }) => only?.has(name) ?? true));
  return result;
}

function changedAt(info: Deno.FileInfo): number {
  return info.ctime?.getTime() ?? mtimeOf(info);
}

function childrenOf(folder: string): Deno.DirEntry[] {
  return [...Deno.readDirSync(folder)].sort((a, b) => a.name < b.name ? -1 : 1);
}
