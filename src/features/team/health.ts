// `status` and the watcher load this file, so it reads a summary and never opens an outbox.
import { attempt, messageOf } from "../../base/errors.ts";
import { readText, writeAtomic } from "../../base/files.ts";
import { parseObject } from "../../base/json.ts";
import { isLocked } from "../../base/locks.ts";
import { count } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { readTeam, routesTo, teamPath, type Workspace } from "./settings.ts";

/** How delivery to a workspace stood after the last run. Times are milliseconds since 1970. */
export interface Delivery {
  /** Sessions of which the workspace has something. */
  sessions: number;
  /** Batches. */
  waiting: number;
  quarantined: number;
  last_delivered: number | null;
  /** Failed attempts in a row, and the last one's cause. */
  failures: number;
  error: string | null;
  /** The server does not accept the key. */
  key_refused: boolean;
  /** Sessions that the workspace does not have in full, a sentence each. */
  incomplete: string[];
  /** When the watcher is to run next, even if no agent writes. */
  due: number;
}

export interface WorkspaceStatus extends Workspace, Delivery {
  projects: number;
}

export interface TeamStatus {
  workspaces: WorkspaceStatus[];
  problems: TeamProblem[];
}

export interface TeamProblem {
  detail: string;
  fix: string;
  /** The same fix, as the input of `aht team`. */
  fix_input: { action: "status" | "login" | "sync"; apiUrl?: string; retry?: boolean };
}

const NOTHING_YET: Delivery = {
  sessions: 0,
  waiting: 0,
  quarantined: 0,
  last_delivered: null,
  failures: 0,
  error: null,
  key_refused: false,
  incomplete: [],
  due: 0,
};

export function readDelivery(context: Context, { key }: Workspace): Delivery {
  const saved = parseObject(readText(teamPath(context, key, "health.json")));
  return { ...NOTHING_YET, ...saved?.version === 1 && saved.delivery };
}

export function saveDelivery(context: Context, workspace: Workspace, changes: Partial<Delivery>): void {
  const text = JSON.stringify({ version: 1, delivery: { ...readDelivery(context, workspace), ...changes } });
  writeAtomic(teamPath(context, workspace.key, "health.json"), text, { durable: false });
}

/** Uses no network. Damaged settings are one of the problems, so that `aht status` still answers. */
export function teamStatus(context: Context): TeamStatus {
  try {
    const team = readTeam(context);
    const workspaces = (team?.workspaces ?? []).map((workspace) => ({
      ...workspace,
      projects: routesTo(team, workspace).length,
      ...readDelivery(context, workspace),
    }));
    return { workspaces, problems: workspaces.flatMap(problemsOf) };
  } catch (error) {
    const problem: TeamProblem = {
      detail: messageOf(error),
      fix: "Then run aht team status",
      fix_input: { action: "status" },
    };
    return { workspaces: [], problems: [problem] };
  }
}

function problemsOf({ name, api_url, error, key_refused, incomplete }: WorkspaceStatus): TeamProblem[] {
  const problems: TeamProblem[] = [];
  if (error !== null) {
    problems.push({
      detail: `The upload to ${name} fails (${error})`,
      fix: key_refused ? `aht team login --api-url ${api_url}` : "aht team sync",
      fix_input: key_refused ? { action: "login", apiUrl: api_url } : { action: "sync" },
    });
  }
  if (incomplete.length > 0) {
    problems.push({
      detail: `${name} lacks part of ${count(incomplete.length, "session")} (${incomplete[0]})`,
      fix: "aht team sync --retry",
      fix_input: { action: "sync", retry: true },
    });
  }
  return problems;
}

/** A workspace's delivery in a few words. */
export function deliveryWords({ projects, sessions, waiting, quarantined }: WorkspaceStatus): string {
  return [
    count(projects, "project"),
    `${count(sessions, "session")} uploaded`,
    waiting > 0 && count(waiting, "batch waits", "batches wait"),
    quarantined > 0 && `${count(quarantined, "batch", "batches")} refused`,
  ].filter(Boolean).join(", ");
}

export function hasRoutes(context: Context): boolean {
  return Boolean(attempt(() => readTeam(context))?.routes.length);
}

export const uploadLock = (context: Context): string => teamPath(context, "upload.lock");

/** Whether to start `aht team sync --auto` although no agent has written. */
export function uploadIsDue(context: Context): boolean {
  return teamStatus(context).workspaces.some(({ projects, due }) => projects > 0 && due <= context.now()) &&
    !isLocked(uploadLock(context));
}
