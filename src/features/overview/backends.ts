import { join } from "node:path";
import { AGENTS } from "../../agents/mod.ts";
import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import type { Context } from "../../projects/context.ts";
import { type Holding, isHistory, Owners } from "../../projects/owners.ts";
import { loadState, type State } from "../../projects/state.ts";
import { enabledAgents, openStore, rootsOf, type StoreRoot, type Survey, surveyStores } from "../../projects/stores.ts";

export interface BackendRow {
  name: string;
  label: string;
  kind: "dir" | "files";
  confidence: "proven" | "unproven";
  /** The release of the real agent that the recipes were proven on. */
  proven_on: string | null;
  enabled: boolean;
  available: boolean;
  /** The store that the agent would use now; `roots` has every one that exists. */
  root: string;
  root_source: StoreRoot["source"];
  roots: string[];
  /** How many tracked projects have history with it. */
  tracked_stores: number;
  sessions: number;
  problems: string[];
}

const exists = (path: string): boolean => attempt(() => stat(path)) !== undefined;

export function backendRows(
  context: Context,
  { registry }: State,
  surveys: Survey[],
  holdings: Map<string | undefined, Holding[]>,
): BackendRow[] {
  const enabled = enabledAgents(context);
  const agentsOfProjects = [...holdings].filter(([project]) => project !== undefined)
    .map(([, held]) => new Set(held.filter(({ item }) => isHistory(item)).map(({ survey }) => survey.agent)));
  return AGENTS.map((agent) => {
    const all = rootsOf(context, agent, registry);
    const roots = all.map(({ root }) => root).filter(exists);
    const own = surveys.filter((survey) => survey.agent === agent);
    return {
      name: agent.name,
      label: agent.label,
      kind: agent.keyedBy === "path" ? "dir" : "files",
      confidence: agent.provenOn ? "proven" : "unproven",
      proven_on: agent.provenOn,
      enabled: enabled.includes(agent),
      available: roots.length > 0,
      root: all[0].root,
      root_source: all[0].source,
      roots,
      tracked_stores: agentsOfProjects.filter((agents) => agents.has(agent)).length,
      sessions: own.reduce((sum, { history }) => sum + history.sessions.length, 0),
      problems: own.flatMap(({ problems }) => problems),
    };
  });
}

/** Every agent that aht knows, and where its history is. */
export async function listBackends(context: Context): Promise<BackendRow[]> {
  const state = loadState(context);
  const surveys = await surveyStores(context, state);
  return backendRows(context, state, surveys, new Owners(state, context.platform.spelling).holdings(surveys));
}

export type BackendKeys = { root: string; keys: string[]; exists: boolean } | { root: string; keyed_by: "cwd" };

/** The names that each agent files a folder under. */
export async function keysOf(
  context: Context,
  path: string,
): Promise<{ path: string; backends: Record<string, BackendKeys> }> {
  const entries = await Promise.all(
    enabledAgents(context).map(async (agent): Promise<[string, BackendKeys]> => {
      const [{ root }] = rootsOf(context, agent);
      if (agent.keyedBy === "cwd") return [agent.name, { root, keyed_by: "cwd" }];
      const keys = (await agent.reader()).keys?.(openStore(context, agent, root), path) ?? [];
      return [agent.name, { root, keys, exists: keys.some((key) => exists(join(root, key))) }];
    }),
  );
  return { path, backends: Object.fromEntries(entries) };
}
