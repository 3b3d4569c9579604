import { count, excerpt } from "../../base/text.ts";
import { ago, startOfDay } from "../../base/time.ts";
import { dayOf } from "../../features/insight/active_time.ts";
import { looseEnds } from "../../features/insight/loose_ends.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { fromLedger } from "../ledger/query.ts";
import { sinceOf } from "./flags.ts";

const USUAL_DAYS = 30, MOST_TODOS = 5;

export const looseEndsCommand: Handler = async (invocation) => {
  const now = (await invocation.context()).now(),
    since = sinceOf(invocation.args, now) ?? startOfDay(now, 1 - USUAL_DAYS);
  const data = await fromLedger(invocation, (ledger) => looseEnds(ledger, since));
  return {
    data,
    text: (view) =>
      view.paragraphs(
        ...data.projects.map(({ project, agent, last_activity, uncommitted, todos, question }) => [
          `${view.style("bold", view.path(project))}  ${
            view.style("dim", `${agent}, ${ago(last_activity * 1000, now)}`)
          }`,
          ...uncommitted ? [`  ${count(uncommitted, "uncommitted change")}`] : [],
          ...todos.slice(0, MOST_TODOS).map(({ text }) => `  [ ] ${excerpt(text, 100)}`),
          ...todos.length > MOST_TODOS ? [`  and ${count(todos.length - MOST_TODOS, "more to-do")}`] : [],
          ...question ? [`  ended on: ${view.style("yellow", question)}`] : [],
        ]),
        data.projects.length === 0
          ? `No loose ends in the projects used since ${dayOf(since)}. --days N looks further back.`
          : view.style("dim", "aht resume-here PATH goes on with a project's latest session."),
        data.notes,
      ),
  };
};
