// How the workspaces, their routes and delivery stand, which every action of `aht team` ends with.
import { count } from "../../base/text.ts";
import { ago, localTime } from "../../base/time.ts";
import { watcherStatus } from "../../features/setup/watcher_status.ts";
import { deliveryWords, type TeamStatus, teamStatus, type WorkspaceStatus } from "../../features/team/health.ts";
import { type RouteRow, routeRows, type Window } from "../../features/team/routes.ts";
import { upload } from "../../features/team/upload.ts";
import type { Context } from "../../projects/context.ts";
import {
  type Block,
  type Drawing,
  nextStep,
  paragraph,
  pathText,
  t,
  table,
  type Text,
  toned,
} from "../contract/blocks.ts";
import type { Call, EffectReport } from "../contract/work.ts";
import { team } from "./specs.ts";

export interface TeamReport extends TeamStatus {
  routes: RouteRow[];
  /** After an upload: the number of batches. */
  delivered?: number;
}

const OFF = "Team upload is off: nothing leaves this machine. To set it up: aht team login --api-url URL";
const NO_WATCHER = "No watcher runs, so only aht team sync uploads: aht install";

export function readReport(context: Context): TeamReport {
  const routes = routeRows(context);
  const { workspaces, problems } = teamStatus(context);
  return { workspaces, routes, problems };
}

export function problemLines({ problems }: TeamReport): string[] {
  return problems.map(({ detail, fix }) => `${detail}: ${fix}`);
}

export function reportView(context: Context, { workspaces, routes, delivered }: TeamReport): Drawing {
  if (workspaces.length === 0) return OFF;
  const isUnwatched = routes.length > 0 && !watcherStatus(context).running;
  return [
    delivered !== undefined && `${count(delivered, "batch", "batches")} delivered.`,
    workspaces.map((workspace) => workspaceView(workspace, routes, context.now())),
    isUnwatched && paragraph(toned("warning", NO_WATCHER)),
  ];
}

/** Uploads what is due. `changes` are those that were made just before. */
export async function uploadReport(
  { context, input: { auto, retry }, progress }: Call<typeof team>,
  changes: readonly unknown[] = [],
): Promise<EffectReport<TeamReport>> {
  const delivered = await upload(context, { auto, retry, progress });
  const data = { delivered, ...readReport(context) };
  return {
    data,
    effects: { changes: delivered > 0 ? [...changes, { delivered }] : changes, failures: problemLines(data) },
    view: () => reportView(context, data),
  };
}

/** With a window, the earlier sessions of the new routes are uploaded at once. */
export async function routedReport(
  call: Call<typeof team>,
  changes: readonly unknown[],
  window?: Window,
): Promise<EffectReport<TeamReport>> {
  if (window) return await uploadReport(call, changes);
  const data = readReport(call.context);
  const backfill = nextStep("To upload earlier sessions too", team, { action: "backfill", target: "30d" });
  return {
    data,
    effects: { changes, warnings: problemLines(data) },
    view: () => [reportView(call.context, data), data.routes.length > 0 && backfill],
  };
}

export function routeName({ path, name }: Pick<RouteRow, "path" | "name">): Text {
  return path ? pathText(path) : name;
}

/** Which of a project's sessions a new route uploads. */
export function reachOf(window?: Window): string {
  if (!window) return "sessions that are active from now on";
  return window === "all" ? "all sessions" : `sessions that were active in the last ${parseInt(window)} days`;
}

function workspaceView(workspace: WorkspaceStatus, routes: RouteRow[], now: number): Block {
  const { key, name, api_url, principal, last_delivered } = workspace;
  const heading = t`${toned("strong", name)} at ${api_url}${principal && `, as ${principal}`}`;
  const lastDelivery = last_delivered ? `; last delivery ${ago(last_delivered, now)}` : "";
  const rows = routes.filter((route) => route.workspace === key).map(routeCells);
  const noRoute = rows.length === 0 && ["Nothing goes there yet: aht team route PATH"];
  return table([[deliveryWords(workspace) + lastDelivery], ...rows, noRoute], heading);
}

function routeCells(route: RouteRow): Text[] {
  const reach = route.since === 0 ? "all sessions" : `sessions active since ${localTime(route.since).slice(0, 10)}`;
  return [routeName(route), route.present ? reach : "waits, as it is not at this path: aht reconcile"];
}
