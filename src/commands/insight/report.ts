import { parsePeriod } from "../../base/time.ts";
import { duration } from "../../features/insight/active_time.ts";
import {
  allTokens,
  type Figures,
  type Grouping,
  type Report,
  report,
  reportAsCsv,
} from "../../features/insight/report.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";
import { filterOf, fromLedger, narrowedBy } from "../ledger/query.ts";

const BAR = 16, EIGHTHS = " ▏▎▍▌▋▊▉";

export const reportCommand: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context(), now = context.now(), typed = args.one("until");
  const until = typed === undefined ? undefined : parsePeriod(typed, now).end;
  const query = { ...filterOf(args, now), until, by: (args.one("by") ?? "project") as Grouping };
  if (until !== undefined && until <= (query.since ?? -Infinity)) args.fail("--until is before --since.");
  if (args.has("csv") && (args.has("json") || args.has("statement"))) {
    args.fail("--csv goes with neither --json nor --statement.");
  }
  const data = await fromLedger(invocation, async (ledger) => {
    const found = report(ledger, query);
    const statement = args.has("statement") && found.totals.sessions > 0
      ? (await import("../../features/insight/statement.ts")).statementOf(ledger, query, found)
      : null;
    return { ...found, statement };
  });
  const narrowed = [narrowedBy(args), typed && "--until"].filter(Boolean).join(" or ");
  const noAreas = query.by === "area" && Object.keys(context.settings.report_areas).length === 0;
  if (args.has("csv")) { for (const note of data.notes) invocation.terminal.err(`aht: ${JSON.stringify(note)}\n`); }
  return {
    data,
    raw: args.has("csv") ? reportAsCsv(data) : undefined,
    text: (view) =>
      view.paragraphs(
        data.totals.sessions === 0
          ? `No sessions found. ${narrowed ? `Try without ${narrowed}.` : "aht backends shows where aht looks."}`
          : data.statement ?? tableOf(view, data),
        noAreas && `No areas are set. For example: aht config --set 'report_areas={"Work": "~/work"}'`,
        data.notes,
      ),
  };
};

function tableOf(view: View, { by, rows, totals, first_day, last_day }: Report): string[] {
  const byTime = rows.some(({ active_seconds }) => active_seconds);
  const size = (row: Figures) => byTime ? row.active_seconds! : allTokens(row), most = Math.max(1, ...rows.map(size));
  const figures = ({ sessions, active_seconds, tokens }: Figures) => [
    `${sessions}`,
    active_seconds === null ? "" : duration(active_seconds),
    ...Object.values(tokens).map(short),
  ];
  const cells = [
    ["sessions", "active", "input", "output", "cache read", "cache write"],
    ...[...rows, totals].map(figures),
  ];
  const widths = cells[0].map((_, i) => Math.max(...cells.map((row) => row[i].length)));
  const aligned = cells.map((row) => row.map((cell, i) => cell.padStart(widths[i])));
  return [
    view.style("bold", first_day === last_day ? first_day! : `${first_day} to ${last_day}`),
    ...view.table([
      [by, "", ...aligned[0]].map((cell) => view.style("dim", cell)),
      ...rows.map((
        row,
        i,
      ) => [view.path(row.name ?? `(no ${by})`), view.style("green", bar(size(row) / most)), ...aligned[i + 1]]),
      ["total", "", ...aligned.at(-1)!].map((cell) => view.style("bold", cell)),
    ]),
  ];
}

function bar(share: number): string {
  const eighths = Math.ceil(share * BAR * 8);
  return ("█".repeat(eighths >> 3) + EIGHTHS[eighths & 7]).trimEnd();
}

/** `950`, `1.2k`, `34M`. */
function short(tokens: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, tokens * 1.0005)) / 3)), value = tokens / 1000 ** power;
  return value.toFixed(power > 0 && value < 9.95 ? 1 : 0) + ["", "k", "M", "B", "T"][power];
}
