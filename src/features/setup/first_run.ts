import type { Context } from "../../projects/context.ts";
import { newOperationId, recordOperation } from "../../projects/operations.ts";
import { watchRoots } from "../../projects/roots.ts";
import { loadState } from "../../projects/state.ts";
import { enabledAgents, surveyStores } from "../../projects/stores.ts";
import { lockState } from "../../projects/transaction.ts";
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
  /** Where the home folder was, if it has moved. */
  former_home?: string;
  roots: string[];
  projects: Adopted;
  /** History that its agent no longer offers in any folder. */
  lost: Orphan[];
  retention: RetentionRow[];
  install: Installed;
}

/** Setting aht up in a home folder that has moved is a yes to relinking all that was in it. */
async function followHome(context: Context, formerHome: string): Promise<void> {
  await reconcile(context, {
    apply: true,
    policies: { ...IGNORE_ALL, moves: "apply" },
    only: [formerHome],
    wholeHome: true,
  });
}

/** Looks at the machine, and with `apply` tracks its projects and installs aht. Without, it changes nothing. */
export async function firstRun(context: Context, apply: boolean): Promise<FirstRun> {
  const { formerHome } = loadState(context).registry;
  if (apply && formerHome !== undefined) await followHome(context, formerHome);
  // Tracking comes first, so that the watcher starts out knowing every project.
  const projects = await adopt(context, { apply, spareEmpty: true });
  const installed = await install(context, { apply });
  const state = loadState(context);
  const surveys = await surveyStores(context, state);
  const commands = agentCommands(context);
  const agents = enabledAgents(context).flatMap(({ name, label }) => {
    const own = surveys.filter(({ agent }) => agent.name === name);
    const on_path = commands.has(name);
    const sessions = own.flatMap(({ history }) =>
      history.sessions
    ).filter(({ parent, empty }) => !parent && !empty).length;
    return own.length > 0 || on_path ? [{ name, label, sessions, on_path }] : [];
  });
  const result: FirstRun = {
    applied: apply,
    agents,
    former_home: formerHome,
    roots: watchRoots(context).roots,
    projects,
    lost: findOrphans(context, state, surveys).map(({ orphan }) => orphan),
    retention: (await retentionRows(context, surveys)).filter(({ deletes }) => deletes),
    install: installed,
  };
  if (apply && changesOf(result).length > 0) await recordSetup(context);
  return result;
}

/** One item for each thing that a setup changes. */
export function changesOf({ former_home, projects, install }: FirstRun): unknown[] {
  const pieces = install.pieces.filter(({ status }) => status !== "unchanged" && status !== "failed");
  return [...former_home ? [{ former_home }] : [], ...projects.planned.map(({ real }) => real), ...pieces];
}

/** An operation of its own: a relink that came before it can be rolled back, and the installation cannot. */
async function recordSetup(context: Context): Promise<void> {
  using _lock = await lockState(context);
  recordOperation(context, {
    id: newOperationId(context),
    kind: "setup",
    title: "Set aht up",
    irreversible: "aht uninstall takes the installation away, and aht forget stops tracking a project.",
  });
}
