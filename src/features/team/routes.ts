import { basename } from "node:path";
import { BadInput, Refused } from "../../base/errors.ts";
import { DAY } from "../../base/time.ts";
import { ancestry, expandPath, realPath, typedFolder } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { readMarker } from "../../projects/markers.ts";
import { Owners } from "../../projects/owners.ts";
import { loadState } from "../../projects/state.ts";
import { withLedger } from "../ledger/ledger.ts";
import { isInPlace, routedSessions } from "./collect.ts";
import { saveDelivery } from "./health.ts";
import { changeTeam, readTeam, type Route, routesTo, type Workspace } from "./settings.ts";
import { lockUploads, openOutbox } from "./upload.ts";

const SPANS = { "30d": 30 * DAY, "90d": 90 * DAY, all: Infinity };
export type Window = keyof typeof SPANS;

export interface Tracked {
  project: string;
  path: string;
}

export interface RouteRow extends Route {
  /** Null once aht has forgotten the project. */
  path: string | null;
  /** False while its folder is not where aht last saw it. Nothing of it is uploaded then. */
  present: boolean;
}

function ownersOf(context: Context): Owners {
  return new Owners(loadState(context), context.platform.spelling);
}

export function routeRows(context: Context): RouteRow[] {
  const owners = ownersOf(context);
  return (readTeam(context)?.routes ?? []).map((route) => {
    const path = owners.folderOf(route.project);
    return { ...route, path: path ?? null, present: isInPlace(route.project, path) };
  });
}

/** The tracked projects that could be given a route. */
export function unroutedProjects(context: Context): Tracked[] {
  const routed = new Set(readTeam(context)?.routes.map(({ project }) => project));
  return [...loadState(context).registry.projects].map(([project, { real_path: path }]) => ({ project, path }))
    .filter(({ project, path }) => !routed.has(project) && isInPlace(project, path));
}

/** The tracked project whose own folder was typed. One further up is not taken for it, as that would share more. */
export function projectAt(context: Context, typed: string): Tracked {
  const path = typedFolder(typed, context);
  const project = readMarker(path);
  const known = project === undefined ? undefined : ownersOf(context).folderOf(project);
  if (project !== undefined && known === path) return { project, path };
  if (known) throw new Refused(`${path} is a copy of ${known}, or has moved from there. Run aht reconcile first.`);
  const around = ancestry(path).drop(1).find(readMarker);
  throw new BadInput(
    `${path} is not a tracked project. ${around ? `Name ${around}, which it is in, or track` : "Track"} it: aht tag`,
  );
}

/** A route by its project's folder, which need not exist, or by the project's name or id. */
export function findRoute(context: Context, typed: string): RouteRow {
  const rows = routeRows(context);
  const path = realPath(expandPath(typed, context));
  const there = rows.filter((row) => row.path !== null && context.platform.spelling.contains(row.path, path));
  const named = rows.filter((row) => row.name === typed || row.project === typed);
  const row = there.find((row) => row.path === path) ?? (named.length === 1 ? named[0] : undefined);
  if (row) return row;
  const hint = there.length > 0 ? `It is in ${there[0].path}, which has one.` : "aht team status lists the routes.";
  throw new BadInput(`${path} has no route. ${hint}`);
}

function startOf(context: Context, window?: Window): number {
  return Math.max(0, context.now() - (window ? SPANS[window] : 0));
}

/** Throws Refused if the project goes to another workspace. */
function routeOf(routes: Route[], { project, path }: Tracked, workspace: Workspace): Route | undefined {
  const route = routes.find((route) => route.project === project);
  if (!route || route.workspace === workspace.key) return route;
  throw new Refused(`${path} goes to another workspace. Remove that route first: aht team route --remove`);
}

/** The projects to which `addRoutes` would give a route, or one that reaches further back. */
export function routesToAdd(context: Context, workspace: Workspace, projects: Tracked[], window?: Window): Tracked[] {
  const routes = readTeam(context)?.routes ?? [];
  const since = startOf(context, window);
  return projects.filter((project) => since < (routeOf(routes, project, workspace)?.since ?? Infinity));
}

/** Routes projects to a workspace. Throws Refused, and routes none, if one goes to another workspace already. */
export async function addRoutes(context: Context, workspace: Workspace, projects: Tracked[], window?: Window) {
  const since = startOf(context, window);
  await changeTeam(context, ({ routes }) => {
    for (const { project, path } of projects) {
      const route = routeOf(routes, { project, path }, workspace);
      if (route) route.since = Math.min(route.since, since);
      else routes.push({ project, workspace: workspace.key, name: basename(path), since });
    }
  });
  saveDelivery(context, workspace, { due: 0 });
}

export async function removeRoute(context: Context, row: Route): Promise<void> {
  const workspace = await changeTeam(context, (team) => {
    team.routes = team.routes.filter(({ project }) => project !== row.project);
    return team.workspaces.find(({ key }) => key === row.workspace);
  });
  if (workspace) await withdrawUnrouted(context, workspace);
}

/** Deletes the unsent batches of projects that no longer go to a workspace. */
export async function withdrawUnrouted(context: Context, workspace: Workspace): Promise<void> {
  using _lock = await lockUploads(context);
  using outbox = openOutbox(context, workspace);
  const routed = new Set(routesTo(readTeam(context), workspace).map(({ project }) => project));
  outbox.withdraw(({ project }) => !routed.has(project));
  saveDelivery(context, workspace, { ...outbox.summary(), ...routed.size === 0 && { failures: 0, error: null } });
}

/** Lets routes reach further back: those of the typed projects, or else all. Tells how many sessions that adds. */
export async function backfill(
  context: Context,
  { window, projects, apply }: { window: Window; projects: string[]; apply: boolean },
): Promise<(RouteRow & { sessions: number; extended: boolean })[]> {
  const rows = projects.length > 0 ? projects.map((typed) => findRoute(context, typed)) : routeRows(context);
  if (rows.length === 0) throw new BadInput("No project has a route yet: aht team route PATH");
  const since = startOf(context, window);
  const routed = await withLedger(context, (ledger) => routedSessions(ledger, rows));
  if (apply) {
    await changeTeam(context, ({ routes }) => {
      for (const route of routes) {
        if (rows.some(({ project }) => project === route.project)) route.since = Math.min(route.since, since);
      }
    });
  }
  return rows.map((row) => ({
    ...row,
    since: Math.min(row.since, since),
    extended: since < row.since,
    sessions: [...routed].filter(([{ ended }, route]) => route === row && ended >= since && ended < row.since).length,
  }));
}
