import { count } from "../../base/text.ts";
import { notesOf } from "../../features/ledger/ledger.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { fromLedger } from "./query.ts";

export const sync: Handler = async (invocation) => {
  const data = await fromLedger(invocation, (ledger) => {
    const { catalog: { listings }, updated, removed } = ledger;
    const archived = listings.values().filter(({ keeper }) => keeper.archived).toArray().length;
    return { sessions: listings.size, archived, updated, removed, notes: notesOf(ledger) };
  }, { afresh: true });
  const { sessions, archived, updated, removed, notes } = data;
  const done = [updated > 0 && `read ${updated}`, removed > 0 && `dropped ${removed}`].filter(Boolean).join(", ");
  const summary = `The index has ${count(sessions, "session")}${archived ? `, ${archived} only in the archive` : ""}` +
    ` (${done || "nothing new"}).`;
  return { data, text: (view) => view.paragraphs(!invocation.args.has("quiet") && summary, notes) };
};
