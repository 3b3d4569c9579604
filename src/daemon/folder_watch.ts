import { dirname, join } from "node:path";
import { attempt, messageOf } from "../base/errors.ts";
import { mtimeOf, stat } from "../base/files.ts";
import { MTIME_STEP } from "../base/listings.ts";
import { canGoDeaf, watchChanges } from "../platform/changes.ts";
import type { Context } from "../projects/context.ts";
import { Probe } from "./probe.ts";

/** More events than this in a second are a storm, which costs less to sit out by polling. */
const STORM_EVENTS = 2000;
const STORM_MS = 3000;
const DEAF = "the system did not report a change that the watcher made itself";

interface Listing {
  identity?: string;
  /** Absent when it cannot be trusted to change with the next entry. */
  mtime?: number;
  /** The identity of each subfolder. */
  entries: Map<string, string>;
  /** It is there, and the watcher may not read it. */
  isDenied?: boolean;
}

/** Folders that have left a path or come to one, each with its identity. A rename is in both. */
export interface FolderChanges {
  gone: Map<string, string>;
  come: Map<string, string>;
}

/**
 * Knows the subfolders of a few folders, and tells how they have changed. Events only say when to compare, so a lost
 * event, an overflow and polling all lead to the same result.
 */
export class FolderWatch implements Disposable {
  /** Why the system reports no changes, if it does not. */
  trouble?: string;
  private readonly listings = new Map<string, Listing>();
  private readonly touched = new Set<string>();
  private watch?: Disposable;
  private watched = "";
  private burst = { since: 0, events: 0 };
  private stormUntil = 0;
  private readonly probe?: Probe;

  /** `onHealth` is called when `trouble` or `denied` changes outside of `cover`. */
  constructor(
    private readonly context: Context,
    private readonly onChange: () => void,
    private readonly onHealth: () => void,
  ) {
    if (canGoDeaf(context.platform)) this.probe = new Probe(context.dataFolder, (isHeard) => this.probed(isHeard));
  }

  get size(): number {
    return this.listings.size;
  }

  get mustPoll(): boolean {
    return this.watch === undefined || this.trouble !== undefined;
  }

  /** The folders that the watcher may not read, without those directly in another. */
  get denied(): string[] {
    const isDenied = (folder: string) => this.listings.get(folder)?.isDenied;
    return [...this.listings.keys()].filter((folder) => isDenied(folder) && !isDenied(dirname(folder))).sort();
  }

  /** Watches these folders from now on, as far as they exist. */
  cover(folders: ReadonlySet<string>): void {
    for (const folder of this.listings.keys()) if (!folders.has(folder)) this.listings.delete(folder);
    for (const folder of folders) if (!this.listings.has(folder)) this.listings.set(folder, read(folder));
    const existing = [...this.listings].filter(([, { identity }]) => identity !== undefined);
    const wanted = existing.map(([folder, { identity }]) => `${folder}\0${identity}`).sort().join("\0");
    if ((this.watch && wanted === this.watched) || performance.now() < this.stormUntil) return;
    this[Symbol.dispose]();
    try {
      const paths = [...existing.map(([folder]) => folder), ...this.probe ? [this.probe.prepare()] : []];
      this.watch = watchChanges(this.context, paths, { deep: false }, {
        changed: (path, structural) => this.probe?.hears(path) || this.notice(path, structural),
        unknown: this.onChange,
        failed: () => (this[Symbol.dispose](), this.onChange()),
      });
      this.watched = wanted;
      if (this.trouble !== DEAF) this.trouble = undefined;
      this.probe?.start();
      // For what changed while nothing was watching.
      this.onChange();
    } catch (error) {
      if (existing.every(([folder]) => attempt(() => stat(folder)))) this.trouble = messageOf(error);
    }
  }

  /** What has changed since the last call. */
  changes(): FolderChanges {
    const changes: FolderChanges = { gone: new Map(), come: new Map() };
    for (const [folder, before] of this.listings) {
      const info = attempt(() => stat(folder));
      const same = info ? mtimeOf(info) === before.mtime && marksOf(info) === before.identity : !before.identity;
      if (same && !before.isDenied && !this.touched.has(folder)) continue;
      const now = read(folder);
      if (now.isDenied !== before.isDenied) this.onHealth();
      for (const [from, to, into] of [[before, now, changes.gone], [now, before, changes.come]] as const) {
        for (const [name, identity] of from.entries) {
          if (to.entries.get(name) !== identity) into.set(join(folder, name), identity);
        }
      }
      this.listings.set(folder, now);
    }
    this.touched.clear();
    return changes;
  }

  [Symbol.dispose](): void {
    this.watch?.[Symbol.dispose]();
    this.watch = undefined;
    this.probe?.stop();
  }

  /** A deaf watch is dropped, so that the next `cover` tries a new one. */
  private probed(isHeard: boolean): void {
    if (!isHeard) this[Symbol.dispose]();
    const before = this.trouble;
    this.trouble = isHeard ? undefined : DEAF;
    if (this.trouble !== before) this.onHealth();
  }

  private notice(path: string, structural: boolean): void {
    const folder = dirname(path);
    const now = performance.now();
    if (!this.listings.has(folder) && !this.listings.has(path)) return;
    if (now - this.burst.since > 1000) this.burst = { since: now, events: 0 };
    if (++this.burst.events > STORM_EVENTS) {
      this.stormUntil = now + STORM_MS;
      this[Symbol.dispose]();
    } else if (!structural) return;
    // Files come and go all day in a home folder.
    const known = this.listings.has(path) || this.listings.get(folder)?.entries.has(path.slice(folder.length + 1));
    if (this.watch && !known && !attempt(() => Deno.lstatSync(path).isDirectory)) return;
    this.touched.add(folder);
    this.onChange();
  }
}

function marksOf({ dev, ino, birthtime }: Deno.FileInfo): string {
  return `${dev}:${ino}:${birthtime?.getTime()}`;
}

/** A folder that is missing or cannot be read has no identity. */
function read(folder: string): Listing {
  try {
    const info = Deno.statSync(folder);
    const mtime = mtimeOf(info);
    const names = Deno.readDirSync(folder);
    const entries = new Map<string, string>();
    for (const { name, isDirectory } of names) {
      const entry = isDirectory && attempt(() => Deno.lstatSync(`${folder}/${name}`));
      if (entry) entries.set(name, marksOf(entry));
    }
    return { identity: marksOf(info), mtime: Math.abs(Date.now() - mtime) > MTIME_STEP ? mtime : undefined, entries };
  } catch (error) {
    return { entries: new Map(), ...error instanceof Deno.errors.PermissionDenied && { isDenied: true } };
  }
}
