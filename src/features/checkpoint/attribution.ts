// Which of a project's changes are a session's.
import type { Entry } from "../trees/scan.ts";
import { isInReach, isNamed } from "./deletions.ts";
import { type ProjectSession, type Span, type Work, workThroughout } from "./sessions.ts";
import type { TimedChange, Timeline } from "./timeline.ts";

/** A file's time lags the clock by a few milliseconds. */
const LAG_MS = 10;
/** An exit within this time of a session's last sign of life left the user no time for changes of their own. */
const EXIT_MS = 5000;
const ALL_THE_TIME = workThroughout({ from: -Infinity, to: Infinity });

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
  /** Those of the names that the user or another session changed too, between or beside its own changes. */
  shared: Set<string>;
}

/** When a session was at work in a period. Where times do not tell, all of the period that it began is its own. */
export async function workOf(timeline: Timeline, session: SessionRef, period: number): Promise<Work | undefined> {
  // A fork's history begins with turns that were another session's.
  const start = timeline.checkpoints.findIndex(({ session: id }) => id === session.id);
  if (period < start && timeline.checkpoints[start].resumed === false) return undefined;
  if (session.known && timeline.isInOrder(period)) return await session.known.workIn(timeline.spanOf(period));
  return timeline.checkpoints[period].session === session.id ? ALL_THE_TIME : undefined;
}

/** Whether a session had stopped working for all of a span: after its end, or between two of its turns. */
function isIdleIn({ to: end, pauses }: Work, { from, to }: Span): boolean {
  return from > end || pauses.some((pause) => from > pause.from && to < pause.to - LAG_MS);
}

/** Whether a change can have been made at a time when the session had stopped working. */
function mayBeLater(work: Work, { when }: TimedChange): boolean {
  return isIdleIn(work, { from: when.to, to: when.to });
}

/** Whether all that dates a change is the checkpoint of an exit that came right after the session's work. */
function isDatedByExit(timeline: Timeline, period: number, work: Work, { when }: TimedChange): boolean {
  const exit = timeline.spanOf(period).to;
  return timeline.isClosedByExit(period) && when.to === exit && exit - work.to < EXIT_MS;
}

/** Whether a change can be a session's, given its work in that period. */
function canBeBy({ id }: SessionRef, work: Work, change: TimedChange): boolean {
  const { name, after, when, undo } = change;
  if (undo && undo.of.session !== id && undo.at > work.to) return false;
  if (isIdleIn(work, when) || when.to < work.from - LAG_MS) return false;
  return !mayBeLater(work, change) || after !== undefined || isInReach(name, work.reaches);
}

/** How well a session's history accounts for a change. A tool that names the file outweighs one that ran at the time. */
function evidenceFor({ reaches, calls }: Work, { name, when }: TimedChange): number {
  const wasRunning = calls.some(({ from, to }) => when.from <= to && when.to >= from - LAG_MS);
  return (isNamed(name, reaches) ? 2 : 0) + (wasRunning ? 1 : 0);
}

/** A session's part in the changes of one period. */
export interface Share {
  work: Work;
  /** It can be the session's, and no session that ran beside it accounts for it better. */
  isOwn(change: TimedChange): boolean;
  /** One of its tools changed a file of that name, whoever changed it last. */
  hasEdited(change: TimedChange): boolean;
  /** Another session may have changed the name too. */
  isContested(change: TimedChange): boolean;
}

/** Undefined if the session used no tool in the period. `sessions` are all those of the project. */
export async function shareOf(
  timeline: Timeline,
  sessions: readonly ProjectSession[],
  session: SessionRef,
  period: number,
): Promise<Share | undefined> {
  const work = await workOf(timeline, session, period);
  if (!work) return undefined;
  const others: { other: SessionRef; work: Work }[] = [];
  for (const known of sessions.filter(({ id }) => id !== session.id)) {
    const other = { id: known.id, known };
    const work = await workOf(timeline, other, period);
    if (work) others.push({ other, work });
  }
  const rivalsFor = (change: TimedChange) =>
    others.filter(({ other, work }) => canBeBy(other, work, change)).map(({ work }) => work);
  const isOutweighed = (change: TimedChange) =>
    rivalsFor(change).some((rival) => evidenceFor(rival, change) > evidenceFor(work, change));
  return {
    work,
    isOwn: (change) => canBeBy(session, work, change) && !isOutweighed(change),
    hasEdited: ({ name }) => isNamed(name, work.reaches),
    isContested: (change) =>
      rivalsFor(change).some((rival) =>
        isNamed(change.name, rival.reaches) || evidenceFor(rival, change) === evidenceFor(work, change)
      ),
  };
}

/** What a session has changed in all of its runs, from period `first` on. */
export async function changesOf(
  timeline: Timeline,
  sessions: readonly ProjectSession[],
  session: SessionRef,
  first: number,
): Promise<SessionChanges> {
  const originals = new Map<string, Entry | undefined>();
  const unsure = new Set<string>();
  const shared = new Set<string>();
  const superseded = new Set<string>();
  for (let period = first; period <= timeline.last; period++) {
    const share = await shareOf(timeline, sessions, session, period);
    for (const change of await timeline.changesIn(period)) {
      const { name, before, when, undo } = change;
      if (!share?.isOwn(change)) {
        superseded.add(name);
        // A change after the session's work began hides whether the session had changed the file before it.
        const mayHideOwn = share !== undefined && when.to >= share.work.from && !undo;
        if (mayHideOwn || originals.has(name)) shared.add(name);
        continue;
      }
      superseded.delete(name);
      if (!originals.has(name)) originals.set(name, before);
      if (share.isContested(change)) shared.add(name);
      const isCertain = isNamed(name, share.work.reaches) || isDatedByExit(timeline, period, share.work, change);
      if (mayBeLater(share.work, change) && !isCertain) unsure.add(name);
    }
  }
  for (const name of superseded) originals.delete(name);
  return { originals, unsure, shared };
}
