import { Buffer } from "node:buffer";
import { join } from "node:path";
import { digest } from "../../base/builtins.ts";
import { Failure, unlessAbsent } from "../../base/errors.ts";
import { discard, list, makeFolder, renameOver, syncFolder, writeAll } from "../../base/files.ts";
import { parseObject } from "../../base/json.ts";
import { asBuffer } from "../../base/source.ts";
import type { Spelling } from "../../base/spelling.ts";
import type { Context } from "../../projects/context.ts";
import { fromFrame, toFrame } from "./content/frames.ts";
import { ContentStore } from "./content/store.ts";
import { type Entry, fingerprint, itemKey } from "./entries.ts";
import { FORMAT, inArchive } from "./layout.ts";

const NAME = /^([a-z]?[0-9a-f]{32})\.(\d+)\.json\.zst$/;
/** Waiting for many files at once costs the disk about as much as waiting for one. */
const SYNCED_TOGETHER = 64;

/** All that the archive knows of one project at one time, with what had left the agents' stores by then. */
export interface Snapshot {
  version: number;
  /** See `projectKey`. */
  key: string;
  /** The project's id; absent for a folder that is not tracked. */
  project?: string;
  folder: string;
  /** Milliseconds since 1970. With `key`, it names the file. */
  at: number;
  /** Local time, as the user names it. */
  stamp: string;
  /** The `at` of the project's other snapshots that hold no turn which this one lacks. Only those may be thinned. */
  covers: number[];
  entries: Entry[];
}

/** A project's snapshots, as the one that they add up to. */
export interface LatestSnapshot
  extends Pick<Snapshot, "key" | "project" | "folder" | "at" | "stamp" | "covers" | "entries"> {
  /** The newest snapshot alone does not say all of this. */
  scattered: boolean;
}

/** The name that snapshots are filed under. An id comes from a marker, so only a harmless one stands for itself. */
export function projectKey(project: string | undefined, folder: string): string {
  if (project !== undefined && /^[0-9a-f]{32}$/.test(project)) return project;
  return (project === undefined ? "f" : "p") + digest("sha256", project ?? folder).slice(0, 32);
}

export function snapshotName({ key, at }: Pick<Snapshot, "key" | "at">): string {
  return `${key}.${at}.json.zst`;
}

/** See `Archive.settledEntries`. */
export function settledIn(
  projects: readonly Pick<LatestSnapshot, "entries">[],
  spelling: Spelling,
): Map<string, Entry[]> {
  const entries = projects.flatMap(({ entries }) => entries.filter(({ state }) => !state || state === "gone"));
  return Map.groupBy(entries, (entry) => itemKey(entry, spelling));
}

/** The archive as it is at one moment. Reading needs no lock. */
export class Archive {
  readonly folder: string;
  readonly snapshotFolder: string;
  readonly content: ContentStore;
  /** For each project's key, the times of its snapshots, newest first. */
  readonly times = new Map<string, number[]>();
  /** The names of the snapshots that were found damaged so far. */
  readonly damaged = new Set<string>();
  private readonly known = new Map<string, LatestSnapshot | undefined>();
  private settled?: Map<string, Entry[]>;

  constructor(context: Context) {
    this.folder = inArchive(context);
    this.snapshotFolder = join(this.folder, "snapshots");
    this.content = new ContentStore(this.folder);
    for (const { name } of list(this.snapshotFolder)) {
      const [, key, at] = NAME.exec(name) ?? [];
      if (key) this.note(key, Number(at));
    }
  }

  /** Undefined when it is damaged or gone. Throws for one of a later format. */
  snapshot(key: string, at: number): Snapshot | undefined {
    const name = snapshotName({ key, at }), path = join(this.snapshotFolder, name);
    const frame = unlessAbsent(() => Deno.readFileSync(path)), bytes = frame && fromFrame(frame);
    const snapshot = bytes && parseObject(asBuffer(bytes).toString());
    if (snapshot?.version > FORMAT) {
      throw new Failure(`${path} has format ${snapshot.version}, and this aht knows ${FORMAT}. Update aht.`);
    }
    if (snapshot?.key === key && snapshot.at === at) return snapshot;
    if (frame) this.damaged.add(name);
  }

  /** The readable snapshots of some projects, or of all, each project's newest first. */
  *snapshots(keys: Iterable<string> = [...this.times.keys()]): Generator<Snapshot> {
    for (const key of keys) {
      for (const at of this.times.get(key) ?? []) {
        const snapshot = this.snapshot(key, at);
        if (snapshot) yield snapshot;
      }
    }
  }

  /** As a rule this is the newest snapshot. One that it does not cover, such as another machine's, is added to it. */
  latestSnapshot(key: string): LatestSnapshot | undefined {
    if (this.known.has(key)) return this.known.get(key);
    let latest: LatestSnapshot | undefined;
    for (const at of this.times.get(key) ?? []) {
      const snapshot = latest?.covers.includes(at) ? undefined : this.snapshot(key, at);
      if (!snapshot) continue;
      const covers = [...latest?.covers ?? [], at, ...snapshot.covers],
        seen = new Set(latest?.entries.map(fingerprint));
      const entries = latest
        ? [...latest.entries, ...snapshot.entries.filter((entry) => !seen.has(fingerprint(entry)))]
        : snapshot.entries;
      latest = { ...latest ?? snapshot, covers, entries, scattered: latest !== undefined };
    }
    this.known.set(key, latest);
    return latest;
  }

  latestSnapshots(): LatestSnapshot[] {
    return [...this.times.keys()].flatMap((key) => this.latestSnapshot(key) ?? []);
  }

  /** By `itemKey`, the latest entries of all projects, but for those that have passed to another project. */
  settledEntries(spelling: Spelling): Map<string, Entry[]> {
    return this.settled ??= settledIn(this.latestSnapshots(), spelling);
  }

  /** Only under the archive's lock, and once their content is on the disk. */
  async write(snapshots: readonly Snapshot[]): Promise<void> {
    if (snapshots.length === 0) return;
    makeFolder(this.snapshotFolder);
    for (let i = 0; i < snapshots.length; i += SYNCED_TOGETHER) {
      const outcomes = await Promise.allSettled(snapshots.slice(i, i + SYNCED_TOGETHER).map((one) => this.save(one)));
      for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    }
    syncFolder(this.snapshotFolder);
  }

  /** Only under the archive's lock. */
  remove(key: string, at: number): void {
    discard(join(this.snapshotFolder, snapshotName({ key, at })));
    const left = this.times.get(key)!.filter((time) => time !== at);
    if (left.length > 0) this.times.set(key, left);
    else this.times.delete(key);
  }

  private async save(snapshot: Snapshot): Promise<void> {
    const path = join(this.snapshotFolder, snapshotName(snapshot)), draft = `${path}.tmp`;
    {
      using file = Deno.openSync(draft, { write: true, create: true, truncate: true, mode: 0o600 });
      writeAll(file, toFrame(Buffer.from(JSON.stringify(snapshot))));
      await file.syncData();
    }
    renameOver(draft, path);
    this.note(snapshot.key, snapshot.at);
    this.known.delete(snapshot.key);
    this.settled = undefined;
  }

  private note(key: string, at: number): void {
    this.times.set(key, [...new Set([at, ...this.times.get(key) ?? []])].sort((a, b) => b - a));
  }
}
