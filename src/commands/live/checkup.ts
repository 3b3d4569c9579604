import { Exit } from "../../base/errors.ts";
import { count, excerpt } from "../../base/text.ts";
import type { BoardRow } from "../../features/live/board.ts";
import { checkup as check } from "../../features/live/checkup.ts";
import { closeSession, type Closing } from "../../features/live/close.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";

export const checkup: Handler = async (invocation) => {
  const { args } = invocation, actions = (["close", "restart"] as const).filter((flag) => args.has(flag));
  if (actions.length > 1) args.fail("Give --close or --restart, not both.");
  const context = await invocation.context(), [action] = actions;
  if (action) {
    const data = await closeSession(context, args.count(action)!, { action, apply: args.has("apply") });
    return {
      data,
      text: (view) => closingLines(view, data),
      exit: data.blockers.length > 0 ? Exit.refused : Exit.done,
    };
  }
  if (args.has("apply")) args.fail("--apply goes with --close PID or --restart PID.");
  const data = await check(context), { sessions, notes } = data;
  const troubled = sessions.filter(({ issues }) => issues.length > 0);
  return {
    data,
    text: (view) =>
      view.paragraphs(
        ...troubled.map((row) => [
          view.style("bold", describe(view, row)),
          ...view.table(row.issues.map((issue, i) => [view.style("yellow", issue), row.details[i]]), "  "),
          `  → aht checkup --${row.issues.includes("twice") ? "close" : "restart"} ${row.pid} --apply`,
        ]),
        sessions.length === 0
          ? "No session is open."
          : troubled.length === 0 && `${count(sessions.length, "open session")}, and nothing wrong.`,
        notes,
      ),
  };
};

function describe(view: View, { agent, project, title, pid, state }: BoardRow): string {
  return [agent, view.path(project ?? ""), excerpt(title ?? "", 40), `(process ${pid}, ${state})`].filter(Boolean)
    .join("  ");
}

function closingLines(view: View, { action, session, command, applied, blockers, warnings }: Closing): string[] {
  const done = action === "close" ? "Closed." : "Restarted in its tab.";
  const next = blockers.length > 0 ? "Nothing changed." : `Nothing changed. Run again with --apply to ${action} it.`;
  return view.paragraphs(
    [describe(view, session), ...command ? [`  ${command}`] : []],
    [...blockers.map((line) => view.style("red", line)), ...warnings],
    applied ? done : next,
  );
}
