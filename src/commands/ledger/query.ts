// What the commands that read the ledger share.
import { parsePeriod } from "../../base/time.ts";
import { type Ledger, withLedger } from "../../features/ledger/ledger.ts";
import type { SessionFilter } from "../../features/ledger/sessions.ts";
import type { Arguments } from "../../frontends/cli/arguments.ts";
import type { Invocation } from "../../frontends/cli/command.ts";
import { progressLine } from "../../frontends/cli/progress.ts";

/** Runs `use` on the ledger, and shows progress while it is brought up to date. */
export async function fromLedger<T>(
  invocation: Invocation,
  use: (ledger: Ledger) => T | Promise<T>,
  { afresh = false } = {},
): Promise<T> {
  const { args, terminal } = invocation;
  if (args.has("no-update") && (args.has("update") || args.has("rebuild"))) {
    args.fail(`--no-update and --${args.has("update") ? "update" : "rebuild"} contradict each other.`);
  }
  using progress = args.has("quiet") ? undefined : progressLine(terminal);
  return await withLedger(await invocation.context(), use, {
    progress,
    update: !args.has("no-update"),
    rebuild: args.has("rebuild"),
    afresh: afresh || args.has("update"),
  });
}

/** From the flags `--project`, `--agent` and `--since`. */
export function filterOf(args: Arguments, now: number): SessionFilter {
  const since = args.one("since");
  return {
    project: args.one("project"),
    agent: args.one("agent"),
    since: since === undefined ? undefined : parsePeriod(since, now).start,
  };
}

/** The filter flags that were given, for the advice under an empty result. */
export function narrowedBy(args: Arguments): string {
  return ["project", "agent", "since", "file"].filter((flag) => args.has(flag)).map((flag) => `--${flag}`).join(" or ");
}
