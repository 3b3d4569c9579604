import { count, excerpt } from "../../base/text.ts";
import { typedFolder } from "../../base/typed_path.ts";
import { type Day, journal } from "../../features/insight/journal.ts";
import { shownPath } from "../../features/insight/user_files.ts";
import { notesOf } from "../../features/ledger/ledger.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";
import { fromLedger } from "../ledger/query.ts";
import { minuteOf, sinceOf } from "./flags.ts";

const USUAL_DAYS = 14, MOST_FILES = 12;

export const journalCommand: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context(), since = sinceOf(args, context.now());
  const project = args.operands[0] ?? context.cwd, folder = args.has("write") && typedFolder(project, context);
  const latest = since === undefined && !folder ? USUAL_DAYS : Infinity;
  const data = await fromLedger(invocation, (ledger) => ({
    ...journal(ledger, project, { since, latest }),
    notes: notesOf(ledger),
  }));
  const { days, earlier_days, notes } = data;
  const written = folder && days.length > 0
    ? await (await import("../../features/insight/journal_file.ts")).writeJournal(context, folder, days)
    : null;
  const advice = since === undefined ? "If the folder was moved, run aht reconcile." : "Try a longer time.";
  return {
    data: { ...data, written },
    text: (view) =>
      view.paragraphs(
        ...written
          ? [`Wrote ${count(days.length, "day")} to ${view.path(written)}.`]
          : days.map((day) => linesOf(view, day, (path) => shownPath(context, data.project, path))),
        days.length === 0 && `Nothing was asked in ${view.path(project)}${since ? " in that time" : ""}. ${advice}`,
        earlier_days > 0 && view.style("dim", `${count(earlier_days, "earlier day")}; --since DATE shows more.`),
        notes,
      ),
  };
};

function linesOf(view: View, { day, agents, asked, files, ended }: Day, shown: (path: string) => string): string[] {
  const more = files.length > MOST_FILES ? ` and ${files.length - MOST_FILES} more` : "";
  const row = (lead: string, text: string) => `  ${view.style("dim", lead.padEnd(7))}  ${text}`;
  return [
    `${view.style("bold", `${new Date(`${day}T12:00`).toDateString().slice(0, 3)} ${day}`)}  ${
      view.style("dim", agents.join(", "))
    }`,
    ...asked.map(({ time, text }) => row(minuteOf(time).slice(11), excerpt(text, 100))),
    ...files.length > 0 ? [row("changed", files.slice(0, MOST_FILES).map(shown).join(", ") + more)] : [],
    ...ended ? [row("ended", excerpt(ended, 200))] : [],
  ];
}
