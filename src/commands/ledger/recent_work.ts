import { notesOf } from "../../features/ledger/ledger.ts";
import { workOf } from "../../features/ledger/recent.ts";
import { describeSession, sessionsOf } from "../../features/ledger/sessions.ts";
import { query } from "../contract/work.ts";
import { filterOf, fromLedger } from "./query.ts";
import { recentWork } from "./specs.ts";

export const showRecentWork = query(recentWork, async (call) => {
  const { context, input } = call;
  const filter = { ...filterOf(input, context.now()), project: input.project ?? context.cwd };
  const data = await fromLedger(call, (ledger) => {
    const latest = sessionsOf(ledger, filter).filter(({ parent }) => !parent).slice(0, input.limit);
    const sessions = latest.map((session) => ({ ...describeSession(session), ...workOf(ledger, session) }));
    return { sessions, notes: notesOf(ledger) };
  });
  // Only MCP calls it, which takes the data.
  return { data, view: () => [] };
});
