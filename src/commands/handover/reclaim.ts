import { count } from "../../base/text.ts";
import type { Conflict } from "../../features/handover/files/merge.ts";
import { endShift, shiftUnderWay } from "../../features/handover/night_shift.ts";
import { reclaim as takeBack } from "../../features/handover/reclaim.ts";
import type { Reclaimed } from "../../features/handover/reclaim_result.ts";
import { some } from "../../features/trees/warnings.ts";
import { agentText } from "../contract/agent_text.ts";
import { type Drawing, nextStep, paragraph, pathText, t, table, tag, type Text } from "../contract/blocks.ts";
import { type Call, type EffectReport, type Effects, rehearsedChange } from "../contract/work.ts";
import { resumeHere } from "../ledger/specs.ts";
import { projectFolderOf } from "./project.ts";
import { reclaim } from "./specs.ts";
import { withStatusFile } from "./status_file.ts";

const ARRIVALS = {
  continued: "continued",
  added: "new",
  diverged: "continued on both sides, so kept as a second session",
};

export const reclaimProject = rehearsedChange(reclaim, { verb: "take it back", locksItself: true, run });

async function run(call: Call<typeof reclaim>, apply: boolean, plan?: Reclaimed): Promise<EffectReport<Reclaimed>> {
  const { from, stop, prefer, release, allowProcesses, ignoreVersion } = call.input;
  const options = { apply, from, stop, prefer, release, allowProcesses, ignoreVersion, agreed: plan?.fingerprint };
  const folder = projectFolderOf(call);
  const shift = shiftUnderWay(call.context, folder);
  const data = await withStatusFile(call, (reach) => takeBack(call.context, folder, { ...options, ...reach }));
  if (shift && data.applied) await endShift(call.context, shift);
  const effects = effectsOf(data);
  return {
    data,
    effects,
    view: () => [
      release ? releaseView(data) : overview(data),
      shift && data.blockers.length === 0 && "That ends its night shift.",
      data.applied && effects.changes.length > 0 && nextSteps(data),
    ],
  };
}

function effectsOf(result: Reclaimed): Effects {
  const { project, remote, was_away, git, conflicts, stopped, fingerprint, blockers, not_fetched } = result;
  const changesFiles = git || [result.updated, result.new, result.deleted, conflicts].some(({ length }) => length > 0);
  const changes = [
    was_away && { project, backFrom: remote },
    changesFiles && { fingerprint },
    stopped > 0 && { stopped },
    ...arrivals(result).map(({ agent, was, as }) => ({ agent, was, as })),
  ];
  return {
    changes: changes.filter(Boolean),
    blockers,
    warnings: result.warnings.filter((warning) => !not_fetched.includes(warning)),
    leftToYou: not_fetched,
  };
}

function arrivals({ sessions }: Reclaimed): Reclaimed["sessions"] {
  return sessions.filter(({ as }) => as !== "present");
}

function releaseView({ project, remote, was_away, applied }: Reclaimed): Drawing {
  if (!was_away) return paragraph(t`${pathText(project)} is not away.`);
  return paragraph(t`${pathText(project)} ${applied ? "counts" : "would count"} as back from ${remote}.`);
}

function overview(result: Reclaimed): Drawing {
  const { remote, path, project, conflicts, stopped, applied } = result;
  const listed = (title: string, names: string[]) => names.length > 0 && [title, some(names)];
  const rows = [
    listed("Changed", result.updated),
    listed("New", result.new),
    listed("Deleted", result.deleted),
    result.git && ["Git", `commits and refs from ${remote}`],
    ...conflicts.map((conflict) => [tag("Both sides", "warning"), conflictText(conflict, remote)]),
    ...sessionRows(result),
    stopped > 0 && [applied ? "Ended" : "Ends", `${count(stopped, "idle session")} there`],
  ].filter(Boolean);
  if (!path || (rows.length === 0 && result.blockers.length > 0)) return [];
  return table(rows.length > 0 ? rows : [["No changes there"]], t`${remote}:${path} → ${pathText(project)}`);
}

function sessionRows(result: Reclaimed): Text[][] {
  return [...Map.groupBy(arrivals(result), ({ agent }) => agent)].map(([agent, sessions]) => {
    const byKind = Map.groupBy(sessions, ({ as }) => as as keyof typeof ARRIVALS);
    const counts = [...byKind].map(([kind, { length }]) => `${count(length, "session")} ${ARRIVALS[kind]}`);
    return [agentText(agent), counts.join(", ")];
  });
}

function conflictText({ name, kept, copy, deleted }: Conflict, remote: string): string {
  if (kept === "both") return `${name}: the version from ${remote} is ${copy}`;
  if (!deleted) return `${name}: the version from ${kept} wins`;
  return `${name}: deleted ${deleted} and changed on the other side, so ${kept === deleted ? "set aside" : "kept"}`;
}

function nextSteps({ project: path, session, handed_over, set_aside }: Reclaimed): Drawing {
  const keptFolder = set_aside[0]?.keptAt.replace(/(?<=\/kept\/[^/]+)\/.*/s, "");
  return [
    keptFolder && paragraph(t`Set aside: ${count(set_aside.length, "file")}, in ${pathText(keptFolder)}`),
    "It is back.",
    nextStep("Go on with the latest session", resumeHere, { path }),
    handed_over && session !== handed_over &&
    nextStep("Go on with the session that was handed over", resumeHere, { path, handedOver: true }),
  ];
}
