import { agentNamed } from "../../agents/mod.ts";
import { count } from "../../base/text.ts";
import type { Conflict } from "../../features/handover/files/merge.ts";
import { reclaim as takeBack, type Reclaimed } from "../../features/handover/reclaim.ts";
import { some } from "../../features/trees/warnings.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import type { View } from "../../frontends/cli/view.ts";
import { exitFor, objectionLines } from "../relay/report.ts";
import { folderOf, reaching } from "./common.ts";

const SESSIONS = {
  continued: "continued",
  added: "new",
  diverged: "continued on both sides, so kept as a second session",
};

export const reclaim: Handler = async (invocation) => {
  const { args } = invocation, context = await invocation.context(), folder = folderOf(invocation, context);
  const options = {
    apply: args.has("apply"),
    from: args.one("from"),
    stop: args.has("stop"),
    prefer: args.one("prefer") as "here" | "there" | undefined,
    release: args.has("release"),
    allowProcesses: args.has("allow-processes"),
    ignoreVersion: args.has("ignore-version"),
  };
  const data = await reaching(invocation, (reach) => takeBack(context, folder, { ...options, ...reach }));
  return {
    data,
    exit: exitFor(data),
    text: (view) => view.paragraphs(overview(view, data), objectionLines(view, data), nextSteps(view, data)),
  };
};

function overview(view: View, result: Reclaimed): string[] {
  const { remote, path, project, sessions, conflicts } = result;
  const listed = (title: string, names: string[]) => names.length > 0 ? [[title, some(names)]] : [];
  const rows = [
    ...listed("Changed", result.updated),
    ...listed("New", result.new),
    ...listed("Deleted", result.deleted),
    ...result.git ? [["Git", `commits and refs from ${remote}`]] : [],
    ...conflicts.map((conflict) => [view.style("yellow", "Both sides"), conflictText(conflict, remote)]),
    ...[...Map.groupBy(sessions.filter(({ as }) => as !== "present"), ({ agent }) => agent)].map(([agent, own]) => [
      agentNamed(agent)!.label,
      [...Map.groupBy(own, ({ as }) => as as keyof typeof SESSIONS)]
        .map(([as, { length }]) => `${count(length, "session")} ${SESSIONS[as]}`).join(", "),
    ]),
    ...result.stopped > 0
      ? [[result.applied ? "Ended" : "Ends", `${count(result.stopped, "idle session")} there`]]
      : [],
  ];
  if (!path || (rows.length === 0 && result.blockers.length > 0)) return [];
  return [
    `${remote}:${path} → ${view.path(project)}`,
    ...view.table(rows.length ? rows : [["No changes there"]], "  "),
  ];
}

function conflictText({ name, kept, copy, deleted }: Conflict, remote: string): string {
  if (kept === "both") return `${name}: the version from ${remote} is ${copy}`;
  if (!deleted) return `${name}: the version from ${kept} wins`;
  return `${name}: deleted ${deleted} and changed on the other side, so ${kept === deleted ? "set aside" : "kept"}`;
}

function nextSteps(view: View, result: Reclaimed): string[] {
  const { applied, blockers, project, session, handed_over, set_aside } = result, word = view.word(project);
  if (!applied) {
    return [blockers.length > 0 ? "Nothing changed." : "Nothing changed. Run again with --apply to take it back."];
  }
  const folder = set_aside[0]?.keptAt.replace(/(?<=\/kept\/[^/]+)\/.*/s, "");
  return [
    ...folder ? [`Set aside: ${count(set_aside.length, "file")}, in ${view.path(folder)}`] : [],
    ...result.operation ? ["aht rollback puts the files here back as they were."] : [],
    ...handed_over && session !== handed_over
      ? [
        `The latest session is not the one that was handed over. aht resume-here --handed-over ${word} opens that one.`,
      ]
      : [],
    `It is back. aht resume-here ${word} goes on with the latest session.`,
  ];
}
