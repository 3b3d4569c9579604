// Which checkpoints are kept.
import { DAY, MINUTE } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { keyOfPage } from "./pages.ts";
import type { ProjectSession } from "./sessions.ts";
import type { Checkpoint, CheckpointStore } from "./store.ts";

const KEPT_FOR = 30 * DAY;

/**
 * The checkpoints that are past their time or number. Kept are the latest ones, and the first of each of the latest
 * sessions, for as long as its latest run would be. Of starts after which nothing changed, only the latest ones count.
 * The checkpoint of an exit does not count, and stays for as long as the one before it.
 */
export async function expired(context: Context, store: CheckpointStore): Promise<Checkpoint[]> {
  const keep = context.settings.checkpoint_keep;
  const isRecent = (time: number) => context.now() - time <= KEPT_FOR;
  const all = store.checkpoints();
  const counted = all.filter(({ cause }) => cause !== "end");
  const distinct = counted.filter((checkpoint, i) => !isDuplicateStart(checkpoint, counted[i - 1]));
  const kept = new Set(distinct.filter(({ at }) => isRecent(at)).slice(0, keep));
  if (kept.size < distinct.length) {
    const sessions = await groupBySession(context, store, distinct);
    const changing = sessions.filter(({ lastUse, runs }) =>
      isRecent(lastUse) && runs.some((run) => isFollowedByChange(run, distinct))
    );
    for (const { runs } of changing.slice(0, keep)) kept.add(runs.at(-1)!);
  }
  for (let i = all.length - 2; i >= 0; i--) {
    if (all[i].cause === "end" && kept.has(all[i + 1])) kept.add(all[i]);
  }
  return all.filter((checkpoint) => !kept.has(checkpoint));
}

interface SessionRuns {
  /** Newest first. */
  runs: Checkpoint[];
  lastUse: number;
}

/** The session that ran last comes first. A checkpoint that names no session goes with the one that was under way. */
async function groupBySession(context: Context, store: CheckpointStore, all: Checkpoint[]): Promise<SessionRuns[]> {
  const starts = all.filter(({ cause }) => cause !== "manual");
  const known = starts.some(({ session }) => !session) ? await knownSessions(context, store) : [];
  const sessionOf = (checkpoint: Checkpoint) => {
    const until = all[all.indexOf(checkpoint) - 1]?.at ?? Infinity;
    const underWay = known.find(({ began, updated }) => began < until && updated >= checkpoint.at);
    return checkpoint.session ?? underWay?.id ?? checkpoint.id;
  };
  return [...Map.groupBy(starts, sessionOf).values()].map((runs) => ({ runs, lastUse: runs[0].at }));
}

/** The youngest first. */
async function knownSessions(context: Context, store: CheckpointStore): Promise<ProjectSession[]> {
  const project = store.label?.path;
  if (!project) return [];
  const { loadState } = await import("../../projects/state.ts");
  const { sessionsOf } = await import("./sessions.ts");
  const sessions = await sessionsOf(context, loadState(context), project);
  return sessions.sort((a, b) => b.began - a.began);
}

function isFollowedByChange(checkpoint: Checkpoint, all: Checkpoint[]): boolean {
  const next = all[all.indexOf(checkpoint) - 1];
  return !next || !haveSamePages(checkpoint, next);
}

/** One start can be told twice: by the shell, and then by the agent, which knows the session. */
function isDuplicateStart(checkpoint: Checkpoint, next?: Checkpoint): boolean {
  return checkpoint.cause === "session" && !checkpoint.session && next?.session !== undefined &&
    next.at - checkpoint.at < MINUTE && haveSamePages(checkpoint, next);
}

function haveSamePages(a: Checkpoint, b: Checkpoint): boolean {
  return a.pages.map(keyOfPage).join() === b.pages.map(keyOfPage).join();
}
