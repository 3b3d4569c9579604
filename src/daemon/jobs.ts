import { messageOf } from "../base/errors.ts";
import { mustRun } from "../base/programs.ts";
import { selfCommand } from "../base/self.ts";
import { MINUTE } from "../base/time.ts";
import { backupIsDue } from "../features/archive/auto.ts";
import { areMachinesDue } from "../features/live/pass.ts";
import { runInBackground } from "../projects/background.ts";
import { hasRoutes, uploadIsDue } from "../features/team/health.ts";
import { snapshotIsDue } from "../features/workspace/due.ts";
import { dueMirrors } from "../features/handover/entries.ts";
import { dueShifts } from "../features/handover/night_shift.ts";
import { offsiteIsDue } from "../features/offsite/status.ts";
import type { Context } from "../projects/context.ts";
import { NoticeWatch } from "./notice_watch.ts";

/** Timed work of the watcher. */
export interface Job {
  /** As the log says it: "The NAME failed". */
  name: string;
  /** Asked twice a minute, so it must be cheap. */
  isDue?(context: Context): boolean;
  /** Run this long after an agent has written. Later writes do not put it off. */
  afterStoreChangeMs?: number;
  /** Starts a part of it that cannot wait for a timer, and lasts until `signal`. */
  begin?(context: Context, signal: AbortSignal): { storesChanged(): void };
  /** Anything heavy goes through `inChild`, so that the watcher stays small. */
  run(context: Context, signal: AbortSignal): Promise<unknown>;
}

export const JOBS: readonly Job[] = [
  { name: "workspace snapshot", isDue: snapshotIsDue, run: inChild("workspace", "--save", "--quiet") },
  { name: "backup", isDue: backupIsDue, run: inChild("backup", "--auto", "--quiet") },
  { name: "night shift", isDue: (context) => dueShifts(context).length > 0, run: inChild("night-shift", "--due") },
  { name: "mirror", isDue: (context) => dueMirrors(context).length > 0, run: inChild("mirror", "--due", "--quiet") },
  { name: "off-site backup", isDue: offsiteIsDue, run: inChild("offsite", "sync", "--auto", "--quiet") },
  { name: "update of the search index", afterStoreChangeMs: 2 * MINUTE, run: inChild("sync", "--quiet") },
  {
    name: "look for notices",
    begin: (context, signal) => new NoticeWatch(context, signal),
    isDue: areMachinesDue,
    run: inChild("notices", "--quiet"),
  },
  { name: "offer at a usage limit", afterStoreChangeMs: 0, run: offerAtLimit },
  {
    name: "team upload",
    isDue: uploadIsDue,
    afterStoreChangeMs: 2 * MINUTE,
    run: async (context, signal) => hasRoutes(context) && await inChild("team", "sync", "--auto")(context, signal),
  },
];

/** A job that is still due after it has run would otherwise run all the time. */
const REST_MS = 15 * MINUTE;

/** A job that runs an aht command in a process of its own. */
export function inChild(...args: string[]): Job["run"] {
  return ({ env, home }, signal) =>
    mustRun(selfCommand(args), { env, cwd: home, signal }, `aht ${args.join(" ")} failed`);
}

/** Nothing waits for it, because its question can stay open for minutes. */
function offerAtLimit(context: Context): Promise<void> {
  if (context.settings.limit_switch) runInBackground(context, selfCommand(["switch", "--at-limit"]));
  return Promise.resolve();
}

/** Runs jobs when they are due, one at a time. */
export class JobRunner {
  private readonly changedAt = new Map<Job, number>();
  private readonly restUntil = new Map<Job, number>();
  private readonly standing: { storesChanged(): void }[];
  private busy = false;

  constructor(private readonly context: Context, private readonly signal: AbortSignal, private readonly jobs = JOBS) {
    this.standing = jobs.flatMap((job) => job.begin?.(context, signal) ?? []);
  }

  storesChanged(): void {
    for (const part of this.standing) part.storesChanged();
    for (const job of this.jobs) if (!this.changedAt.has(job)) this.changedAt.set(job, this.context.now());
  }

  async runDue(): Promise<void> {
    const { context, signal } = this;
    if (this.busy) return;
    this.busy = true;
    for (const job of this.jobs) {
      if (signal.aborted || context.now() < (this.restUntil.get(job) ?? 0)) continue;
      try {
        const changed = context.now() >= (this.changedAt.get(job) ?? Infinity) + (job.afterStoreChangeMs ?? Infinity);
        if (!changed && !job.isDue?.(context)) continue;
        this.changedAt.delete(job);
        context.log.write("debug", `Running the ${job.name}`);
        await job.run(context, signal);
        if (job.isDue?.(context)) this.restUntil.set(job, context.now() + REST_MS);
      } catch (error) {
        if (!signal.aborted) context.log.write("warn", `The ${job.name} failed: ${messageOf(error)}`);
        this.changedAt.set(job, context.now());
        this.restUntil.set(job, context.now() + REST_MS);
      }
    }
    this.busy = false;
  }
}
