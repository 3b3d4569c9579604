import { BadUsage } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import {
  addRoutes,
  backfill,
  findRoute,
  projectAt,
  removeRoute,
  type RouteRow,
  routesToAdd,
  type Tracked,
  type Window,
} from "../../features/team/routes.ts";
import { findWorkspace, readTeam } from "../../features/team/settings.ts";
import { paragraph, pathText, t, table } from "../contract/blocks.ts";
import { type Call, type EffectReport, rehearsedChange } from "../contract/work.ts";
import { reachOf, routedReport, routeName, type TeamReport, uploadReport } from "./report.ts";
import { team, WINDOWS } from "./specs.ts";
import { checkUsage } from "./usage.ts";

type TeamCall = Call<typeof team>;
type RouteData = TeamReport | { planned: Tracked[] } | { removed: RouteRow };
type BackfillData = Partial<TeamReport> & {
  applied: boolean;
  window: Window;
  backfill: Awaited<ReturnType<typeof backfill>>;
};

export const KEPT_ON_SERVER = "What was uploaded stays on the server.";

export const changeRoute = rehearsedChange(team, {
  verb: "change the route",
  actsAtOnce: () => true,
  irreversible: `aht team route adds a route, and with --remove it ends one. ${KEPT_ON_SERVER}`,
  locksItself: true,
  run(call, apply): Promise<EffectReport<RouteData>> {
    checkUsage(call.input);
    return call.input.remove ? endRoute(call, apply) : addRoute(call, apply);
  },
});

export const backfillRoutes = rehearsedChange(team, {
  verb: "upload them",
  irreversible: `${KEPT_ON_SERVER} aht team route --remove stops further uploads.`,
  locksItself: true,
  async run(call, apply): Promise<EffectReport<BackfillData>> {
    checkUsage(call.input);
    const window = windowNamed(call.input.target ?? WINDOWS[0]);
    const rows = await backfill(call.context, { window, projects: call.input.project, apply });
    const changes = rows.filter(({ extended }) => extended).map(({ project, workspace, sessions }) => ({
      project,
      workspace,
      sessions,
    }));
    const uploaded = apply ? await uploadReport(call, changes) : undefined;
    return {
      data: { applied: apply, window, backfill: rows, ...uploaded?.data },
      title: `Uploaded earlier sessions to the team (${window})`,
      effects: uploaded?.effects ?? { changes },
      view: () => [
        table(rows.map((row) => [routeName(row), count(row.sessions, "more session")])),
        changes.length === 0 && "The routes reach back that far already.",
        uploaded?.view(),
      ],
    };
  },
});

async function addRoute(call: TeamCall, apply: boolean): Promise<EffectReport<RouteData>> {
  const { context, input } = call;
  const workspace = findWorkspace(readTeam(context), input.workspace);
  const project = projectAt(context, input.target ?? ".");
  const planned = routesToAdd(context, workspace, [project], input.backfill);
  const changes = planned.map((route) => ({ ...route, workspace: workspace.key }));
  if (apply) {
    await addRoutes(context, workspace, [project], input.backfill);
    return {
      ...await routedReport(call, changes, input.backfill),
      title: `Routed ${project.path} to ${workspace.name}`,
    };
  }
  const sentence = planned.length > 0
    ? t`${pathText(project.path)} would go to ${workspace.name} at ${workspace.api_url}: ${reachOf(input.backfill)}.`
    : t`${pathText(project.path)} goes to ${workspace.name} already.`;
  return { data: { planned }, effects: { changes }, view: () => paragraph(sentence) };
}

async function endRoute({ context, input }: TeamCall, apply: boolean): Promise<EffectReport<RouteData>> {
  const removed = findRoute(context, input.target ?? ".");
  if (apply) await removeRoute(context, removed);
  return {
    data: { removed },
    title: `Stopped uploading ${removed.path ?? removed.name}`,
    effects: { changes: [removed] },
    view: () =>
      paragraph(t`${routeName(removed)} ${apply ? "is no longer" : "would no longer be"} uploaded. ${KEPT_ON_SERVER}`),
  };
}

function windowNamed(typed: string): Window {
  const window = WINDOWS.find((window) => window === typed);
  if (!window) throw new BadUsage(`The window must be one of ${WINDOWS.join(", ")}, not ${typed}.`);
  return window;
}
