import type { LiveSession } from "../../agents/contract/agent.ts";
import { keptFlags } from "../../agents/shared/kept_flags.ts";
import { processesOf } from "../../agents/shared/running.ts";
import type { Process } from "../../platform/platform.ts";
import type { Context } from "../../projects/context.ts";
import type { Survey } from "../../projects/stores.ts";
import type { PaneLocation, Panes } from "./panes.ts";

/** An agent that runs in a pane. */
export interface PaneAgent extends PaneLocation {
  survey: Survey;
  live: LiveSession;
  /** The agent's process in the pane. `live.pid` can be that of a server. */
  pid: number;
  /** Where the agent does not say, the session that its arguments name or that it wrote last. */
  session?: string;
  /** Its launch flags that are worth keeping. */
  flags: string[];
}

type Launcher = Parameters<typeof keptFlags>[0];

/** The agent that was started in each pane that has one. Agents that it has started in turn do not count. */
export async function agentsInPanes(context: Context, panes: Panes, surveys: readonly Survey[]): Promise<PaneAgent[]> {
  if (panes.all.length === 0) return [];
  const byStore = await Promise.all(surveys.map((survey) => agentsOfStore(context, panes, survey)));
  const depth = ({ pid }: PaneAgent) => panes.ancestryOf(pid).length;
  const outermostFirst = byStore.flat().sort((a, b) => depth(a) - depth(b));
  const byPane = Map.groupBy(outermostFirst, ({ pane }) => pane);
  return panes.all.flatMap(({ pane }) => byPane.get(pane)?.[0] ?? []);
}

/** Whether a process was started with the id of a session. */
export function namesSession({ args }: Process, session?: string): boolean {
  return args.some((arg) => arg === session || arg.endsWith(`=${session}`));
}

async function agentsOfStore(context: Context, panes: Panes, survey: Survey): Promise<PaneAgent[]> {
  const launcher = await survey.agent.launcher?.();
  if (!launcher) return [];
  const subagents = new Set(survey.history.sessions.filter(({ parent }) => parent).map(({ id }) => id));
  const open = (await survey.live()).filter(({ session }) => !subagents.has(session!));
  if (open.length === 0) return [];
  const processes = processesOf(context, ...survey.agent.programs);
  return new PaneMatcher(panes, survey, launcher, processes).match(open);
}

/** Finds the pane of each open session of one store. */
class PaneMatcher {
  private readonly found: PaneAgent[] = [];
  private readonly agentPids: Set<number>;

  constructor(
    private readonly panes: Panes,
    private readonly survey: Survey,
    private readonly launcher: Launcher,
    private readonly processes: Process[],
  ) {
    this.agentPids = new Set(processes.map(({ pid }) => pid));
  }

  match(open: LiveSession[]): PaneAgent[] {
    const served = open.filter(({ pid }) => pid === undefined || this.isServer(pid));
    for (const live of open.filter((live) => !served.includes(live))) this.add(live, live.pid!);
    this.matchClients(served);
    for (const agent of this.found.filter(({ session }) => !session)) agent.session = this.likelySession(agent, open);
    return this.found;
  }

  private add(live: LiveSession, pid: number): void {
    const location = this.panes.ofProcess(pid);
    if (!location) return;
    const args = this.panes.processes.get(this.launcherOf(pid))?.args ?? [];
    const flags = keptFlags(this.launcher, args);
    this.found.push({ ...location, survey: this.survey, live, pid, session: live.session, flags });
  }

  /** A session that a server holds goes to a client that names it, or else to one in its folder, the newest first. */
  private matchClients(served: LiveSession[]): void {
    const updated = new Map(this.survey.history.sessions.map(({ id, updated }) => [id, updated]));
    const sessions = served.toSorted((a, b) => (updated.get(b.session!) ?? 0) - (updated.get(a.session!) ?? 0));
    const clients = this.processes
      .filter(({ pid }) => this.launcherOf(pid) === pid && !this.isServer(pid))
      .sort((a, b) => (b.startedAt ?? 0) - (a.startedAt ?? 0));
    const matchBy = (fits: (client: Process, live: LiveSession) => boolean) => {
      for (const live of sessions.filter((live) => !this.found.some((agent) => agent.live === live))) {
        const client = clients.find((client) => this.isInFreePane(client) && fits(client, live));
        if (client) this.add(live, client.pid);
      }
    };
    matchBy((client, { session }) => namesSession(client, session));
    matchBy((client, { folder }) => Boolean(folder) && client.cwd === folder);
  }

  /** The session last written in its folder since it started, unless another process there could have written it. */
  private likelySession({ pid, live }: PaneAgent, open: LiveSession[]): string | undefined {
    const process = this.panes.processes.get(this.launcherOf(pid))!;
    const free = this.survey.history.sessions
      .filter(({ id, parent }) => !parent && !this.found.some(({ session }) => session === id));
    const isAlone = !open.some((other) => other !== live && !other.session && other.folder === live.folder);
    const startedAt = process.startedAt ?? Infinity;
    const [latest] = free
      .filter(({ folder, updated, headless }) => isAlone && !headless && folder === live.folder && updated >= startedAt)
      .sort((a, b) => b.updated - a.updated);
    return (latest ?? free.find(({ id }) => namesSession(process, id)))?.id;
  }

  private isInFreePane({ pid }: Process): boolean {
    const location = this.panes.ofProcess(pid);
    return location !== undefined && !this.found.some(({ pane }) => pane === location.pane);
  }

  private isServer(pid: number): boolean {
    const args = this.panes.processes.get(pid)?.args ?? [];
    return args.some((arg) => this.launcher.services?.includes(arg));
  }

  /** The agent's outermost process. It keeps the arguments as typed, while the agent may overwrite its own. */
  private launcherOf(pid: number): number {
    return this.panes.ancestryOf(pid).findLast((ancestor) => this.agentPids.has(ancestor)) ?? pid;
  }
}
