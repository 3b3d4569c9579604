// Finds the session or checkpoint that an undo is about, or refuses.
import { BadInput, Refused } from "../../base/errors.ts";
import { shellWord } from "../../base/text.ts";
import { HOUR, localTime } from "../../base/time.ts";
import { type SessionRef, shareOf } from "./attribution.ts";
import type { ProjectSession } from "./sessions.ts";
import type { Checkpoint } from "./store.ts";
import type { TimedChange, Timeline } from "./timeline.ts";

/** How long before a session's first prompt a checkpoint that names no session can have been taken for it. */
const LEAD_MS: Record<Checkpoint["cause"], number> = { session: 12 * HOUR, switch: 12 * HOUR, manual: HOUR, end: 0 };

export interface Choice {
  /** The period whose checkpoint is returned to. */
  period: number;
  /** Absent if everything since the checkpoint is meant. */
  session?: SessionRef;
}

export interface Candidates {
  timeline: Timeline;
  sessions: readonly ProjectSession[];
  /** Whether a change by a session that began in `folder` concerns the path that the user gave. */
  concerns(name: string, folder?: string): boolean;
  /** The project whose checkpoints a session in a folder gets. */
  projectOf(folder: string): string;
}

export function chooseCheckpoint({ checkpoints }: Timeline, typed: string): Choice {
  const id = completed(typed, checkpoints.map(({ id }) => id), `checkpoint ${typed}`);
  return { period: checkpoints.findIndex((checkpoint) => checkpoint.id === id) };
}

export async function chooseSession(candidates: Candidates, typed: string): Promise<Choice> {
  const { timeline, sessions } = candidates;
  const ids = [...timeline.checkpoints.flatMap(({ session }) => session ?? []), ...sessions.map(({ id }) => id)];
  const id = completed(typed, ids, `checkpoint of a session ${typed}`);
  return await fromStart(candidates, { id, known: sessions.find((session) => session.id === id) });
}

function completed(typed: string, all: readonly string[], what: string): string {
  const beginning = typed.trim();
  const fitting = all.includes(beginning) ? [beginning] : [...new Set(all)].filter((id) => id.startsWith(beginning));
  if (beginning && fitting.length === 1) return fitting[0];
  if (beginning && fitting.length > 1) {
    throw new BadInput(`${typed} could be ${fitting.join(" or ")}. Type more of it.`);
  }
  throw new BadInput(`There is no ${what} for this folder. aht undo --list shows them.`);
}

/**
 * The latest session that changed something, or a checkpoint taken by hand after it. One that has been undone still
 * counts, so that a second undo goes no further back. Undefined if nothing has changed that is theirs.
 */
export async function chooseLatest(candidates: Candidates): Promise<Choice | undefined> {
  const { timeline, concerns } = candidates;
  const undone = timeline.undos.map(({ of }) => of.session ?? of.checkpoint);
  /** A start after which files changed, and of which no agent has a record. */
  let unrecorded: Choice | undefined;
  let isPastManual = false;

  for (let period = timeline.last; period >= 0; period--) {
    const session = await lastToChange(candidates, period, undone);
    if (session && unrecorded) throw twoCandidates(timeline, unrecorded, session);
    if (session) return await fromStart(candidates, session);

    const { id, cause, session: named, folder } = timeline.checkpoints[period];
    if (unrecorded || cause === "end" || (cause === "manual" && isPastManual)) continue;
    if (cause !== "manual" && await isRecorded(candidates, period)) continue;
    const changes = await (cause === "manual" ? changesPastEnds(timeline, period) : timeline.changesIn(period));
    const counts = undone.includes(named ?? id) || changes.some(({ name }) => concerns(name, folder));
    isPastManual ||= cause === "manual";
    if (!counts) continue;
    refuseAfterFailure(timeline);
    if (cause === "manual") return { period };
    unrecorded = named ? await fromStart(candidates, { id: named }) : { period };
  }
  if (!unrecorded) refuseAfterFailure(timeline);
  return unrecorded;
}

/** The changes of a period, and of those after it that only an agent's exit has begun. */
async function changesPastEnds(timeline: Timeline, period: number): Promise<TimedChange[]> {
  const changes = await timeline.changesIn(period);
  return timeline.isClosedByExit(period) ? changes.concat(await changesPastEnds(timeline, period + 1)) : changes;
}

async function lastToChange(candidates: Candidates, period: number, undone: string[]): Promise<SessionRef | undefined> {
  const { timeline, sessions, concerns } = candidates;
  let latest: { session: SessionRef; end: number } | undefined;
  for (const known of sessions) {
    const session = { id: known.id, known };
    const share = await shareOf(timeline, sessions, session, period);
    if (!share || (latest && share.work.to <= latest.end)) continue;
    const changes = await timeline.changesIn(period);
    const hasChanged = changes.some((change) =>
      concerns(change.name, known.folder) && (share.isOwn(change) || share.hasEdited(change))
    );
    if (hasChanged || undone.includes(known.id)) latest = { session, end: share.work.to };
  }
  return latest?.session;
}

/** Whether an agent's history has the session that a checkpoint was taken for. */
async function isRecorded({ timeline, sessions }: Candidates, period: number): Promise<boolean> {
  const { checkpoints } = timeline;
  const { session: named } = checkpoints[period];
  if (named) return sessions.some(({ id }) => id === named);
  for (const session of sessions) if (await session.wasActiveIn(timeline.spanOf(period))) return true;
  return false;
}

async function fromStart(candidates: Candidates, session: SessionRef): Promise<Choice> {
  const period = await firstPeriodOf(candidates, session);
  if (period === undefined) throw noCheckpoint(candidates, session);
  return { period, session };
}

/** The period whose checkpoint was taken for a session before it had changed anything. */
async function firstPeriodOf(candidates: Candidates, { id, known }: SessionRef): Promise<number | undefined> {
  const { checkpoints } = candidates.timeline;
  const own = checkpoints.findIndex(({ session }) => session === id);
  if (own >= 0 && (checkpoints[own].resumed === false || (!known && !checkpoints[own].resumed))) return own;
  if (!known) return undefined;

  const firstUse = await known.firstToolUse();
  if (own >= 0 && checkpoints[own].at <= firstUse) return own;
  const period = checkpoints.findLastIndex(({ at, cause }) => cause !== "end" && at <= firstUse);
  if (period < 0) return undefined;
  return checkpoints[period].at >= known.began || await isTakenFor(candidates, period, known) ? period : undefined;
}

/** Whether a checkpoint that names no session stands for the start of this one, which came after it. */
async function isTakenFor(candidates: Candidates, period: number, session: ProjectSession): Promise<boolean> {
  const { timeline, sessions } = candidates;
  const { at, cause, agent, session: named } = timeline.checkpoints[period];
  if (named || (agent && agent !== session.agent.name) || session.began - at > LEAD_MS[cause]) return false;
  if (cause === "manual") {
    const changes = await timeline.changesIn(period);
    return !changes.some(({ when }) => when.to < session.began);
  }
  const hasOwn = new Set(timeline.checkpoints.map(({ session }) => session));
  for (const other of sessions.filter((other) => other !== session && !hasOwn.has(other.id))) {
    if (await other.wasActiveIn({ from: at, to: session.began })) return false;
  }
  return true;
}

function noCheckpoint({ timeline, projectOf }: Candidates, { id, known }: SessionRef): Refused {
  const name = nameOf({ id, known });
  const elsewhere = known && projectOf(known.folder);
  if (elsewhere && elsewhere.length > timeline.project.length) {
    return new Refused(`${name} ran in a project of its own inside this one. Run aht undo ${shellWord(elsewhere)}.`);
  }
  const resume = timeline.checkpoints.find(({ session }) => session === id);
  const nearest = resume ?? timeline.checkpoints.findLast(({ at }) => at <= (known?.began ?? 0));
  const cause = timeline.store.label?.cut_off?.reason ??
    "It started without aht's hook or shell function, or its checkpoint has expired.";
  const way = nearest && `aht undo --checkpoint ${nearest.id} shows all that has changed since ` +
      `${resume ? "it was resumed at" : "the earlier checkpoint of"} ${localTime(nearest.at)}.`;
  return new Refused([`There is no checkpoint from the start of ${name}. ${cause}`, way ?? []].flat().join("\n"));
}

function twoCandidates({ checkpoints }: Timeline, unrecorded: Choice, session: SessionRef): Refused {
  const { id, at } = checkpoints[unrecorded.period];
  return new Refused(
    `Files have changed since an agent started at ${localTime(at)}, but it has kept no record of a session. Choose:\n` +
      `  aht undo --checkpoint ${id}, for all that has changed since then\n` +
      `  aht undo --session ${shellWord(session.id)}, for ${nameOf(session)}`,
  );
}

function refuseAfterFailure({ store, checkpoints }: Timeline): void {
  const failure = store.label?.cut_off;
  if (!failure) return;
  throw new Refused(
    `No checkpoint could be taken at ${localTime(failure.at)}. ${failure.reason}\n` +
      `aht undo --checkpoint ${checkpoints.at(-1)!.id} shows all that has changed since the one before.`,
  );
}

function nameOf({ id, known }: SessionRef): string {
  return known ? `${known.agent.label} session ${id} (${localTime(known.began)})` : `session ${id}`;
}
