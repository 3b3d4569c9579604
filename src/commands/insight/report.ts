import { parsePeriod } from "../../base/time.ts";
import { type Grouping, report } from "../../features/insight/report.ts";
import { reportAsCsv } from "../../features/insight/report_csv.ts";
import { shortIds } from "../../features/ledger/sessions.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { filterOf, fromLedger, narrowedBy } from "../ledger/query.ts";
import { costNotes, tableOf } from "./report_table.ts";

export const reportCommand: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context(), now = context.now(), typed = args.one("until");
  const until = typed === undefined ? undefined : parsePeriod(typed, now).end;
  const query = { ...filterOf(args, now), until, by: (args.one("by") ?? "project") as Grouping };
  if (args.has("csv") && (args.has("json") || args.has("statement"))) {
    args.fail("--csv goes with neither --json nor --statement.");
  }
  const { data, shortId } = await fromLedger(invocation, async (ledger) => {
    const found = await report(ledger, query);
    const statement = args.has("statement") && found.totals.sessions > 0
      ? (await import("../../features/insight/statement.ts")).statementOf(ledger, query, found)
      : null;
    return { data: { ...found, statement }, shortId: query.by === "session" ? shortIds(ledger) : String };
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
          : data.statement ?? tableOf(view, data, shortId),
        data.totals.sessions > 0 && !data.statement && costNotes(view, data),
        noAreas && `No areas are set. For example: aht config --set 'report_areas={"Work": "~/work"}'`,
        data.notes,
      ),
  };
};
