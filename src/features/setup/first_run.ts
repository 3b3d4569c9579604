import type { Context } from "../../projects/context.ts";
import { watchRoots } from "../../projects/roots.ts";
import { loadState } from "../../projects/state.ts";
import { enabledAgents, surveyStores } from "../../projects/stores.ts";
import { type RetentionRow, retentionRows } from "../archive/retention.ts";
import { findOrphans, type Orphan } from "../orphans/find.ts";
import { IGNORE_ALL, reconcile } from "../tether/reconcile.ts";
import { adopt, type Adopted } from "../tether/track.ts";
import { install, type Installed } from "./install.ts";
import { agentCommands } from "./shell_init.ts";

export interface FirstRun {
  applied: boolean;
  /** The agents that have a store or a program here. */
  agents: { name: string; label: string; sessions: number; on_path: boolean }[];
  roots: string[];
  projects: Adopted;
  /** History that its agent no longer offers in any folder. */
  lost: Orphan[];
  retention: RetentionRow[];
  install: Installed;
}

/** Setting aht up in a home folder that has moved is a yes to relinking all that was in it. */
async function followHome(context: Context): Promise<void> {
  const { formerHome } = loadState(context).registry;
  if (formerHome === undefined) return;
  await reconcile(context, {
    apply: true,
    policies: { ...IGNORE_ALL, moves: "apply" },
    only: [formerHome],
    wholeHome: true,
  });
}

/** Looks at the machine, and with `apply` tracks its projects and installs aht. Without, it changes nothing. */
export async function firstRun(context: Context, apply: boolean): Promise<FirstRun> {
  if (apply) await followHome(context);
  // Tracking comes first, so that the watcher starts out knowing every project.
  const projects = await adopt(context, { apply, spareEmpty: true }), installed = await install(context, { apply });
  const state = loadState(context),
    surveys = await surveyStores(context, state),
    commands = agentCommands(context);
  const agents = enabledAgents(context).flatMap(({ name, label }) => {
    const own = surveys.filter(({ agent }) => agent.name === name), on_path = commands.has(name);
    const sessions = own.flatMap(({ history }) =>
      history.sessions
    ).filter(({ parent, empty }) => !parent && !empty).length;
    return own.length > 0 || on_path ? [{ name, label, sessions, on_path }] : [];
  });
  return {
    applied: apply,
    agents,
    roots: watchRoots(context).roots,
    projects,
    lost: findOrphans(context, state, surveys).map(({ orphan }) => orphan),
    retention: (await retentionRows(context, surveys)).filter(({ deletes }) => deletes),
    install: installed,
  };
}
