// What these commands read from their input in the same way.
import { BadUsage } from "../../base/errors.ts";
import { parsePeriod, startOfDay } from "../../base/time.ts";
import type { SessionFilter } from "../../features/ledger/sessions.ts";

const MOST_DAYS = 1e6;

/** The start of `--days N`, of which today is one, or of `--since DATE`. */
export function sinceOf({ days, since }: { days?: number; since?: string }, now: number): number | undefined {
  if (days === 0) throw new BadUsage("--days must be at least 1, which is today.");
  if (days !== undefined) return startOfDay(now, 1 - Math.min(days, MOST_DAYS));
  return since === undefined ? undefined : parsePeriod(since, now).start;
}

/** Where to look for one session. An id needs no folder. */
export function oneSessionFilter(
  { path, session, agent }: { path?: string; session?: string; agent?: string },
  cwd: string,
): SessionFilter {
  return { project: path ?? (session === undefined ? cwd : undefined), agent };
}
