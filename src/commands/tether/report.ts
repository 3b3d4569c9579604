import { agentNamed } from "../../agents/mod.ts";
import { Exit } from "../../base/errors.ts";
import { count, shellWord } from "../../base/text.ts";
import type { Followed } from "../../features/tether/follow.ts";
import type { AgentOutcome } from "../../features/tether/outcome.ts";
import type { Remarks } from "../../projects/transaction.ts";
import type { View } from "../../frontends/cli/view.ts";

const KEPT_LISTED = 5;

export function labelOf(agent: string): string {
  return agentNamed(agent)?.label ?? agent;
}

/** A heading, and under it a line for each agent's history. */
export function historyLines(view: View, heading: string, agents: readonly AgentOutcome[]): string[] {
  const rows = agents.flatMap(({ agent, sessions, waiting, failed, states, states_pending, reasons, left_behind }) => {
    if (left_behind) {
      const left = [...left_behind.sessions > 0 ? [count(left_behind.sessions, "session")] : [], ...left_behind.states];
      return [[labelOf(agent), `${left.join(", ")} ${view.style("yellow", "(left behind)")}`]];
    }
    const open = waiting > 0 &&
      `${
        waiting === 1 ? "1 is open and will follow when it ends" : `${waiting} are open and will follow when they end`
      }`;
    const held = states_pending.length > 0 && `${states_pending.join(", ")} will follow`;
    const pending = [open, failed > 0 && `${failed} failed`, held].filter(Boolean).join("; ");
    const what = [...sessions > 0 ? [count(sessions, "session")] : [], ...states].join(", ");
    return [
      [labelOf(agent), pending ? `${what} ${view.style("yellow", `(${pending})`)}` : what],
      ...reasons.map((reason) => ["", view.style("red", reason)]),
    ];
  });
  return [view.style("bold", heading), ...rows.length > 0 ? view.table(rows, "  ") : ["  no history"]];
}

export function remarkLines(view: View, { notes, kept, steps = [] }: Remarks): string[] {
  const aside = kept.length > KEPT_LISTED
    ? [
      `${kept.length} files and folders were set aside in ${
        view.path(kept[0].keptAt.replace(/([\\/][^\\/]+){2}$/, ""))
      }.`,
    ]
    : kept.map(({ path, keptAt }) => `${view.path(path)} was set aside as ${view.path(keptAt)}.`);
  return view.paragraphs(steps.map((step) => view.style("dim", step)), [...aside, ...notes]);
}

export function followedLines(view: View, followed: Followed): string[] {
  const arrow = (from: string, to: string) => `${view.path(from)} → ${view.path(to)}`;
  return view.paragraphs(
    ...followed.moves.filter(({ within, agents }) => !within || agents.length > 0)
      .map(({ from, to, agents }) => historyLines(view, arrow(from, to), agents)),
    ...followed.copies.map(({ src, copy_path, agents, error }) => {
      const heading = `${arrow(src, copy_path)} (copy)`;
      return error
        ? [view.style("bold", heading), `  ${view.style("red", error)}`]
        : historyLines(view, heading, agents);
    }),
    ...followed.continued.map(({ path, agents }) => historyLines(view, `${view.path(path)} (was waiting)`, agents)),
    ...followed.conflicts.map(({ from, to, claimed_by }) => [
      view.style("bold", arrow(from, to)),
      `  ${view.style("red", "Not relinked:")} another tracked project still has its history at ${view.path(to)}.`,
      `  If that project is gone for good: aht forget --uuid ${shellWord(claimed_by)} --apply`,
    ]),
    remarkLines(view, followed),
  );
}

/** What the user does next, after history was moved or copied. */
export function nextStep({ moves, copies, continued, failed, operation }: Followed): string {
  return closingLine([...moves, ...copies, ...continued].flatMap(({ agents }) => agents), failed, Boolean(operation));
}

export function closingLine(agents: readonly AgentOutcome[], failed: boolean, reversible: boolean): string {
  const waits = agents.some(({ waiting, states_pending }) => waiting + states_pending.length > 0);
  if (failed) return "Nothing was lost. Fix the cause, then run aht reconcile --apply to do the rest.";
  if (waits) return "Done, but for what is open. The watcher or aht reconcile --apply relinks that once it has ended.";
  const done = agents.some(({ left_behind }) => left_behind) ? "Done, but for what was left behind." : "Done.";
  return reversible ? `${done} aht rollback takes it back.` : done;
}

export function exitOf({ failed, conflicts }: Followed): number {
  return failed ? Exit.failed : conflicts.length > 0 ? Exit.refused : Exit.done;
}
