// Which of a project's changes are a session's.
import type { Entry } from "../trees/scan.ts";
import { isInReach, isNamed } from "./deletions.ts";
import type { ProjectSession, Work } from "./sessions.ts";
import type { TimedChange, Timeline } from "./timeline.ts";

/** A file's time lags the clock by a few milliseconds. */
const LAG_MS = 10;
const ALL_THE_TIME: Work = { from: -Infinity, to: Infinity, reaches: ["any"] };

/** A session as its agent's history has it, or only as its checkpoints name it. */
export interface SessionRef {
  id: string;
  known?: ProjectSession;
}

export interface SessionChanges {
  /** For each name whose last change is the session's: what it was before the session first changed it. */
  originals: Map<string, Entry | undefined>;
  /** Those of the names that may as well have changed after it. */
  unsure: Set<string>;
}

/** When a session was at work in a period. Where times do not tell, all of the period that it began is its own. */
export async function workOf(timeline: Timeline, session: SessionRef, period: number): Promise<Work | undefined> {
  // A fork's history begins with turns that were another session's.
  const start = timeline.checkpoints.findIndex(({ session: id }) => id === session.id);
  if (period < start && timeline.checkpoints[start].resumed === false) return undefined;
  if (session.known && timeline.isInOrder(period)) return await session.known.workIn(timeline.spanOf(period));
  return timeline.checkpoints[period].session === session.id ? ALL_THE_TIME : undefined;
}

/** Whether a change can be a session's, given its work in that period. */
export function isBy({ id }: SessionRef, work: Work, { name, after, when, undo }: TimedChange): boolean {
  if (undo && undo.of.session !== id && undo.at > work.to) return false;
  if (when.from > work.to || when.to < work.from - LAG_MS) return false;
  return when.to <= work.to || after !== undefined || isInReach(name, work.reaches);
}

/** What a session has changed in all of its runs, from period `first` on. */
export async function changesOf(timeline: Timeline, session: SessionRef, first: number): Promise<SessionChanges> {
  const originals = new Map<string, Entry | undefined>();
  const unsure = new Set<string>();
  const superseded = new Set<string>();
  for (let period = first; period <= timeline.last; period++) {
    const work = await workOf(timeline, session, period);
    for (const change of await timeline.changesIn(period)) {
      const { name, before, when } = change;
      if (!work || !isBy(session, work, change)) {
        superseded.add(name);
        continue;
      }
      superseded.delete(name);
      if (!originals.has(name)) originals.set(name, before);
      if (when.to > work.to && !isNamed(name, work.reaches)) unsure.add(name);
    }
  }
  for (const name of superseded) originals.delete(name);
  return { originals, unsure };
}
