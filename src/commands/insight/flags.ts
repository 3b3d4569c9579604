// What these commands read from their command lines, and say, in the same way.
import { Exit } from "../../base/errors.ts";
import { localMinute, parsePeriod, startOfDay } from "../../base/time.ts";
import type { SessionFilter } from "../../features/ledger/sessions.ts";
import type { Arguments } from "../../frontends/cli/arguments.ts";

/** The start of `--days N`, of which today is one, or of `--since DATE`. */
export function sinceOf(args: Arguments, now: number): number | undefined {
  const days = args.count("days"), since = args.one("since");
  if (days !== undefined && since !== undefined) args.fail("Give --days or --since, not both.");
  if (days === 0) args.fail("--days must be at least 1, which is today.");
  if (days !== undefined) return startOfDay(now, 1 - Math.min(days, 1e6));
  return since === undefined ? undefined : parsePeriod(since, now).start;
}

/** Where to look for one session. An id needs no folder. */
export function oneSessionFilter(args: Arguments, cwd: string): SessionFilter {
  return { project: args.operands[0] ?? (args.has("session") ? undefined : cwd), agent: args.one("agent") };
}

/** Fails unless the flags that only make sense with another have it. */
export function requireWith(args: Arguments, main: string, ...flags: string[]): void {
  const stray = flags.find((flag) => args.has(flag));
  if (stray && !args.has(main)) args.fail(`--${stray} goes with --${main}.`);
}

export function exitOf({ blockers, failed = [] }: { blockers: string[]; failed?: string[] }): number {
  return blockers.length > 0 ? Exit.refused : failed.length > 0 ? Exit.failed : Exit.done;
}

/** Local `YYYY-MM-DD HH:MM` of seconds since 1970. */
export function minuteOf(seconds: number): string {
  return localMinute(seconds * 1000);
}
