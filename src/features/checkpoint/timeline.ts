// What changed in a project from each checkpoint to the next, and when.
import { join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { mtimeOf } from "../../base/files.ts";
import type { Context } from "../../projects/context.ts";
import { Exclusions } from "../trees/exclusions.ts";
import { upFrom } from "../trees/names.ts";
import { Present } from "../trees/present.ts";
import { type Entry, excludesOf } from "../trees/scan.ts";
import { storedIn } from "./contents.ts";
import { keyOfPage, readPages } from "./pages.ts";
import type { Span } from "./sessions.ts";
import type { Checkpoint, CheckpointStore, UndoRecord } from "./store.ts";

/** The time of an inode's last change comes in whole seconds. */
const SECOND = 1000;
/** An entry has no stamp if it changed within this time before its checkpoint. */
const UNSETTLED_MS = 4000;

/** A name that changed between two checkpoints, or since the last. An absent side means that it did not exist. */
export interface TimedChange {
  name: string;
  before?: Entry;
  after?: Entry;
  /** The change happened somewhere in this span. */
  when: Span;
  /** The last undo in the period that changed this name. */
  undo?: UndoRecord;
}

type UntimedChange = Omit<TimedChange, "when">;

/** Period N lasts from checkpoint N to the next, and the last one until now. */
export class Timeline {
  /** Oldest first. */
  readonly checkpoints: readonly Checkpoint[];
  readonly undos: readonly UndoRecord[];
  private readonly changes = new Map<number, Promise<TimedChange[]>>();
  private readonly presents = new Map<number, Promise<Present>>();

  constructor(private readonly context: Context, readonly store: CheckpointStore, readonly project: string) {
    this.checkpoints = store.checkpoints().reverse();
    this.undos = store.undos();
  }

  get last(): number {
    return this.checkpoints.length - 1;
  }

  spanOf(period: number): Span {
    return { from: this.checkpoints[period].at, to: this.checkpoints[period + 1]?.at ?? Infinity };
  }

  /** False if the clock has been set back, so that times say nothing about this period. */
  isInOrder(period: number): boolean {
    const { from, to } = this.spanOf(period);
    return from <= Math.min(to, this.context.now());
  }

  isClosedByExit(period: number): boolean {
    return this.checkpoints[period + 1]?.cause === "end";
  }

  entriesAt(period: number): Entry[] {
    return readPages(this.store, this.checkpoints[period].pages);
  }

  /** The project as it is now, without what was excluded at a checkpoint or is today. */
  presentFor(period: number, stored: readonly Entry[]): Promise<Present> {
    const excludes = [...this.checkpoints[period].excludes, ...excludesOf(this.context)];
    if (!this.presents.has(period)) this.presents.set(period, Present.of(this.context, this.project, excludes, stored));
    return this.presents.get(period)!;
  }

  changesIn(period: number): Promise<TimedChange[]> {
    if (!this.changes.has(period)) this.changes.set(period, this.findChanges(period));
    return this.changes.get(period)!;
  }

  private async findChanges(period: number): Promise<TimedChange[]> {
    const changes = period === this.last ? await this.sinceLast() : await this.untilNext(period);
    const span = this.spanOf(period);
    const undos = this.undos.filter(({ after }) => after === this.checkpoints[period].id);
    const undoOf = new Map(undos.flatMap((undo) => undo.names.map((name) => [name, undo])));
    const created = new Map<string, Span>();
    return changes.map((change) => {
      const [holder] = upFrom(change.name).drop(1);
      // What came inside a renamed folder has no time of its own.
      const when = this.timeOf(change, span, period === this.last) ?? created.get(holder) ?? span;
      if (change.after?.kind === "folder") created.set(change.name, when);
      return { ...change, when, undo: undoOf.get(change.name) };
    });
  }

  private async sinceLast(): Promise<UntimedChange[]> {
    const stored = this.entriesAt(this.last);
    const present = await this.presentFor(this.last, stored);
    return present.differences(stored, storedIn(this.store))
      .map(({ name, from, to }) => ({ name, before: to, after: from }));
  }

  private async untilNext(period: number): Promise<UntimedChange[]> {
    const earlier = this.checkpoints[period];
    const later = this.checkpoints[period + 1];
    const before = this.entriesOnlyIn(earlier, later);
    const after = this.entriesOnlyIn(later, earlier);
    const names = [...new Set([...before.keys(), ...after.keys()])].sort();
    const exclusions = await Exclusions.of({ excludes: [...earlier.excludes, ...later.excludes], keep: names });
    const isSkipped = (name: string) => before.get(name)?.kind === "skipped" || after.get(name)?.kind === "skipped";
    return names.map((name) => ({ name, before: before.get(name), after: after.get(name) }))
      .filter(({ before, after }) => !areAlike(before, after))
      .filter(({ name }) => !upFrom(name).some(isSkipped))
      .filter(({ name, before, after }) => !exclusions.covers(name, (before ?? after)!.kind === "folder"));
  }

  private entriesOnlyIn(checkpoint: Checkpoint, other: Checkpoint): Map<string, Entry> {
    const shared = new Set(other.pages.map(keyOfPage));
    const entries = readPages(this.store, checkpoint.pages.filter((page) => !shared.has(keyOfPage(page))));
    return new Map(entries.map((entry) => [entry.name, entry]));
  }

  /** Undefined if the name's own times are older than the period. */
  private timeOf({ name, before, after }: UntimedChange, span: Span, isPresent: boolean): Span | undefined {
    if (!after) return this.timeOfDeletion(name, span);
    const info = this.infoOf(name);
    if (after.kind === "folder") return info && timeOfFolder(info, span);

    const mtime = after.mtime ?? (info && mtimeOf(info));
    const isWritten = mtime !== undefined && mtime !== before?.mtime;
    // An archive or a copy can set a file's time to anything.
    const isCredible = isWritten && spanOfTime(mtime).to >= span.from && mtime <= Math.min(span.to, Date.now());
    if (isCredible) return spanOfTime(mtime);
    if (isPresent || after.kind === "link") return secondOf(info?.ctime?.getTime(), span);
    if (!after.stamp) return { from: span.to - UNSETTLED_MS, to: span.to };
    return secondOf(Number(after.stamp.split(":").at(-1)), span);
  }

  /** A deletion leaves no time but that of its folder, which any later new name there replaces. */
  private timeOfDeletion(name: string, { from, to }: Span): Span {
    const holder = [...upFrom(name).drop(1), ""].values().map((above) => this.infoOf(above)).find(Boolean);
    const latest = holder ? spanOfTime(mtimeOf(holder)).to : to;
    return { from, to: latest >= from ? Math.min(to, latest) : to };
  }

  private infoOf(name: string): Deno.FileInfo | undefined {
    return attempt(() => Deno.lstatSync(join(this.project, name)));
  }
}

/** Some disks round a file's time down, by up to two seconds. */
function spanOfTime(time: number): Span {
  return { from: time, to: time % SECOND === 0 ? time + 2 * SECOND : time };
}

function timeOfFolder(info: Deno.FileInfo, span: Span): Span | undefined {
  const born = info.birthtime?.getTime() ?? 0;
  const mtime = mtimeOf(info);
  // A folder that is younger than its content has been copied since.
  if (born > mtime) return { from: span.from, to: Math.max(span.from, mtime) };
  if (born > span.from) return spanOfTime(born);
  const changed = secondOf(info.ctime?.getTime(), span);
  const isRenamed = changed !== undefined && changed.from > mtime;
  return isRenamed ? changed : changed && { from: span.from, to: changed.to };
}

function secondOf(time: number | undefined, { from, to }: Span): Span | undefined {
  return time && time + SECOND > from && time <= to ? { from: time, to: time + SECOND } : undefined;
}

function areAlike(a?: Entry, b?: Entry): boolean {
  if (!a || !b || a.kind !== b.kind || a.mode !== b.mode || a.target !== b.target || a.size !== b.size) return false;
  return a.chunks && b.chunks ? `${a.chunks}` === `${b.chunks}` : a.mtime === b.mtime;
}
