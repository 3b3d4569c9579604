import { count, excerpt } from "../../base/text.ts";
import { ago, startOfDay } from "../../base/time.ts";
import { dayOf } from "../../features/insight/active_time.ts";
import { type LooseEnd, looseEnds as findLooseEnds } from "../../features/insight/loose_ends.ts";
import { type Block, group, lines, nextStep, pathText, t, toned } from "../contract/blocks.ts";
import { query } from "../contract/work.ts";
import { fromLedger } from "../ledger/query.ts";
import { resumeHere } from "../ledger/specs.ts";
import { sinceOf } from "./input.ts";
import { looseEnds } from "./specs.ts";

const USUAL_DAYS = 30;
const MOST_TODOS = 5;

export const showLooseEnds = query(looseEnds, async (call) => {
  const now = call.context.now();
  const since = sinceOf(call.input, now) ?? startOfDay(now, 1 - USUAL_DAYS);
  const data = await fromLedger(call, (ledger) => findLooseEnds(ledger, since));
  return {
    data,
    view: () => [
      data.projects.map((project) => projectBlock(project, now)),
      data.projects.length === 0 &&
      `No loose ends in the projects used since ${dayOf(since)}. --days N looks further back.`,
      lines(data.notes),
    ],
  };
});

function projectBlock(looseEnd: LooseEnd, now: number): Block {
  const { project, agent, session, last_activity, uncommitted, todos, question } = looseEnd;
  return group(
    lines([
      t`${toned("strong", pathText(project))}  ${toned("muted", `${agent}, ${ago(last_activity * 1000, now)}`)}`,
      uncommitted ? `  ${count(uncommitted, "uncommitted change")}` : "",
      ...todos.slice(0, MOST_TODOS).map(({ text }) => `  [ ] ${excerpt(text, 100)}`),
      todos.length > MOST_TODOS && `  and ${count(todos.length - MOST_TODOS, "more to-do")}`,
      question && t`  ended on: ${toned("warning", question)}`,
    ]),
    nextStep("Go on with it", resumeHere, { session }),
  );
}
