import { Exit } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import type { PutBack } from "../../features/archive/put_back/summary.ts";
import type { Remarks } from "../../projects/transaction.ts";
import type { Output } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";
import { labelOf, remarkLines } from "../tether/report.ts";

/** What a restore or an import did, or would do. */
export function putBackOutput(
  data: PutBack & Remarks & { status: string; earlier_versions?: number },
  verb: string,
  heading: (view: View) => string,
): Output {
  const dry = data.status === "dry-run";
  const rowsOf = (view: View) =>
    Object.entries(data.per_backend).flatMap(([agent, row]) => {
      const parts = [
        row.added > row.copied && count(row.added - row.copied, "session"),
        row.copied > 0 && `${count(row.copied, "session")} copied, since another folder still has the original`,
        row.moved > 0 && `${count(row.moved, "session")} moved from a folder that is gone`,
        row.waiting > 0 && `${count(row.waiting, "open session")} to follow later`,
        row.continued > 0 && `later turns of ${count(row.continued, "session")}`,
        row.diverged > 0 && `${count(row.diverged, "session")} beside a version with other turns`,
        ...row.states,
        row.existing_kept > 0 && view.style("dim", `${count(row.existing_kept, "session")} already there`),
      ].filter(Boolean);
      const lines = [
        ...parts.length > 0 ? [parts.join(", ")] : [],
        ...row.reasons.map((reason) => view.style("red", reason)),
      ];
      return lines.map((line, i) => [i === 0 ? labelOf(agent) : "", line]);
    });
  const states = Object.values(data.per_backend).some(({ states }) => states.length > 0);
  const outcome = data.failed > 0
    ? `${count(data.failed, "item")} could not be put back whole. The lines above say why.`
    : data.added + data.moved + data.waiting + data.written_out === 0 && !states
    ? "Nothing is missing."
    : dry
    ? `Nothing changed. Run again with --apply to ${verb}.`
    : data.waiting > 0
    ? "The open sessions follow when they end."
    : "Done.";
  return {
    data,
    exit: data.failed > 0 ? Exit.failed : Exit.done,
    text: (view) =>
      view.paragraphs(
        [view.style("bold", heading(view)), ...view.table(rowsOf(view), "  ")],
        remarkLines(view, data),
        !!data.earlier_versions &&
          `${
            count(data.earlier_versions, "session has", "sessions have")
          } an earlier version with turns that the latest lacks. --versions restores those too.`,
        outcome,
      ),
  };
}

export function arrow(view: View, from: string | null, to: string): string {
  return from && from !== to ? `${view.path(from)} → ${view.path(to)}` : view.path(to);
}
