import type { LiveSession } from "../../agents/contract/agent.ts";
import { keptFlags } from "../../agents/shared/kept_flags.ts";
import { processesOf } from "../../agents/shared/running.ts";
import type { Process } from "../../platform/platform.ts";
import type { Context } from "../../projects/context.ts";
import type { Survey } from "../../projects/stores.ts";
import type { Panes, Spot } from "./panes.ts";

/** An agent at work in a pane. */
export interface Seat extends Spot {
  survey: Survey;
  live: LiveSession;
  /** The agent's process in the pane. `live.pid` can be that of a server. */
  pid: number;
  /** Where the agent does not say, the session that its arguments name or that it wrote last. */
  session?: string;
  /** Its launch flags that are worth keeping. */
  flags: string[];
}

/** The agent that was started in each pane that has one. Agents that it has started in turn do not count. */
export async function seatsOf(context: Context, panes: Panes, surveys: readonly Survey[]): Promise<Seat[]> {
  if (panes.spots.length === 0) return [];
  const seats = (await Promise.all(surveys.map((survey) => seatsIn(context, panes, survey)))).flat();
  const depth = ({ pid }: Seat) => panes.lineOf(pid).length;
  const byPane = Map.groupBy(seats.sort((a, b) => depth(a) - depth(b)), ({ pane }) => pane);
  return panes.spots.flatMap(({ pane }) => byPane.get(pane)?.[0] ?? []);
}

async function seatsIn(context: Context, panes: Panes, survey: Survey): Promise<Seat[]> {
  const launcher = await survey.agent.launcher?.();
  if (!launcher) return [];
  const { programs } = survey.agent;
  const { services = [] } = launcher;
  const { sessions } = survey.history, children = new Set(sessions.filter(({ parent }) => parent).map(({ id }) => id));
  const open = (await survey.live()).filter(({ session }) => !children.has(session!));
  if (open.length === 0) return [];
  const isService = (pid: number) => panes.processes.get(pid)?.args.some((arg) => services.includes(arg));
  const own = new Map(processesOf(context, ...programs).map((process) => [process.pid, process]));
  // A launcher keeps the arguments as they were typed, where the agent itself may have overwritten them.
  const launcherOf = (pid: number) => panes.lineOf(pid).findLast((pid) => own.has(pid)) ?? pid;
  const seats: Seat[] = [];
  const seat = (live: LiveSession, pid: number) => {
    const spot = panes.ofProcess(pid),
      flags = spot && keptFlags(launcher, panes.processes.get(launcherOf(pid))?.args ?? []);
    if (spot && flags) seats.push({ ...spot, survey, live, pid, session: live.session, flags });
  };
  const served = open.filter(({ pid }) => pid === undefined || isService(pid));
  for (const live of open.filter((live) => !served.includes(live))) seat(live, live.pid!);

  // A server holds these, so each goes to a client that names it, or else to one in its folder, the newest first.
  const updated = new Map(sessions.map(({ id, updated }) => [id, updated]));
  served.sort((a, b) => (updated.get(b.session!) ?? 0) - (updated.get(a.session!) ?? 0));
  const clients = [...own.values()].filter(({ pid }) => launcherOf(pid) === pid && !isService(pid))
    .sort((a, b) => (b.startedAt ?? 0) - (a.startedAt ?? 0));
  for (
    const fits of [namesSession, (client: Process, _?: string, folder?: string) => folder && client.cwd === folder]
  ) {
    for (const live of served.filter((live) => !seats.some((seat) => seat.live === live))) {
      const isFree = ({ pid }: Process) =>
        panes.ofProcess(pid) && !seats.some(({ pane }) => pane === panes.ofProcess(pid)!.pane);
      const client = clients.find((client) => isFree(client) && fits(client, live.session, live.folder));
      if (client) seat(live, client.pid);
    }
  }

  for (const seat of seats.filter(({ session }) => !session)) {
    const process = panes.processes.get(launcherOf(seat.pid))!;
    const free = sessions.filter(({ id, parent }) => !parent && !seats.some(({ session }) => session === id));
    const isAlone = !open.some((other) => other !== seat.live && !other.session && other.folder === seat.live.folder);
    const written = free.filter(({ folder, updated, headless }) =>
      isAlone && !headless && folder === seat.live.folder && updated >= (process.startedAt ?? Infinity)
    ).sort((a, b) => b.updated - a.updated);
    seat.session = (written[0] ?? free.find(({ id }) => namesSession(process, id)))?.id;
  }
  return seats;
}

/** Whether a process was started with the id of a session. */
export function namesSession({ args }: Process, session?: string): boolean {
  return args.some((arg) => arg === session || arg.endsWith(`=${session}`));
}
