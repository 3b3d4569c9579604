import { localTime, MINUTE, startOfDay } from "../../base/time.ts";
import type { Usage } from "../ledger/facts.ts";

/** A stretch of time in which a session worked. */
export interface Run {
  session: number;
  start: number;
  end: number;
  model?: string;
}

export function dayOf(ms: number): string {
  return localTime(ms).slice(0, 10);
}

/** Adds up stretches of time that come in order of their start. What overlaps counts once. */
export class Clock {
  ms = 0;
  private reached = 0;

  add(start: number, end: number): void {
    this.ms += Math.max(0, end - Math.max(start, this.reached));
    this.reached = Math.max(this.reached, end);
  }
}

/** Stretches of time, cut at each local midnight and in order of their start. */
export function cutAtMidnight<T extends { start: number; end: number }>(runs: readonly T[]): T[] {
  return runs.flatMap((run) => {
    const parts = [];
    for (let start = run.start; start < run.end || parts.length === 0; start = startOfDay(start, 1)) {
      parts.push({ ...run, start, end: Math.min(run.end, startOfDay(start, 1)) });
    }
    return parts;
  }).sort((a, b) => a.start - b.start);
}

/**
 * Runs, cut where a session's models change, in order of their start. A quarter of an hour counts for each model that
 * was called in it, and one without a call for the models before it.
 */
export function cutByModel(runs: readonly Run[], usages: readonly Usage[]): Run[] {
  const runsOf = Map.groupBy(runs, ({ session }) => session);
  const usagesOf = Map.groupBy(usages, ({ session }) => session);
  return [...runsOf].flatMap(([session, own]) => {
    const slots = [...Map.groupBy(usagesOf.get(session) ?? [], ({ time }) => time)].sort(([a], [b]) => a - b);
    if (slots.length === 0) return own;
    return slots.flatMap(([time, used], i) => {
      const [from, to] = [i === 0 ? 0 : time, slots[i + 1]?.[0] ?? Infinity];
      const within = own.filter(({ start, end }) => start < to && end > from)
        .map(({ start, end }) => ({ session, start: Math.max(start, from), end: Math.min(end, to) }));
      return used.flatMap(({ model }) => within.map((run) => ({ ...run, model })));
    });
  }).sort((a, b) => a.start - b.start);
}

/** `2 h 05 min`, `12 min`, `under 1 min`. */
export function duration(seconds: number): string {
  const minutes = Math.round(seconds * 1000 / MINUTE);
  if (minutes < 60) return minutes === 0 ? "under 1 min" : `${minutes} min`;
  return `${Math.floor(minutes / 60)} h ${`${minutes % 60}`.padStart(2, "0")} min`;
}
