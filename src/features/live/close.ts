import { BadInput, Failure, messageOf } from "../../base/errors.ts";
import { sleep } from "../../base/locks.ts";
import type { Process } from "../../platform/platform.ts";
import type { Context } from "../../projects/context.ts";
import { type Launch, lineOf, SHELL_NAME, typeCommand } from "../terminals/launch.ts";
import { agentsInPanes, type PaneAgent } from "../terminals/pane_agents.ts";
import { type PaneLocation, Panes } from "../terminals/panes.ts";
import { PaneResolver } from "../workspace/pane_resolver.ts";
import { stuck } from "./checkup.ts";
import { openSessions, readStores } from "./open.ts";
import type { OpenSession } from "./open_session.ts";
import { type BoardRow, rowsOf } from "./rows.ts";

export interface Closing {
  action: "close" | "restart";
  session: BoardRow;
  /** For a restart: what is typed into its tab. */
  command: string | null;
  applied: boolean;
  blockers: string[];
  warnings: string[];
  /** For a restart: why the session was not started again after its process had ended. */
  failures: string[];
}

/** Where and how a session is started again, or why it cannot be. */
interface RestartPlan {
  restart?: { location: PaneLocation; launch: Launch };
  blocker?: string;
}

const END_WAIT_MS = 15_000;
const POLL_MS = 100;

/**
 * Asks a session's process to end, and for a restart resumes the session in the same tab. It never forces an end.
 * Throws BadInput unless the pid is that of an open session, and Failure if the process stays.
 */
export async function closeSession(
  context: Context,
  pid: number,
  { action, apply }: { action: Closing["action"]; apply: boolean },
): Promise<Closing> {
  const { sessions } = await openSessions(context, await readStores(context));
  const held = sessions.filter((open) => open.pid === pid);
  const process = context.platform.processes.get(pid);
  if (held.length === 0 || !process) throw new BadInput(`Process ${pid} is no open session. aht board lists them.`);
  held.sort((a, b) => (b.stored?.updated ?? 0) - (a.stored?.updated ?? 0));
  const [latest] = held;

  const blockers = await blockersFor(context, held);
  const { restart, blocker }: RestartPlan = action === "restart" ? await planRestart(context, latest, sessions) : {};
  if (blocker) blockers.push(blocker);
  const [session] = await rowsOf(context, [latest]);
  const command = restart ? lineOf(context, restart.launch) : null;

  const applied = apply && blockers.length === 0;
  const failures: string[] = [];
  if (applied) await endProcess(context, process);
  if (applied && restart) {
    await typeCommand(context, restart.location, restart.launch).catch((error) => failures.push(messageOf(error)));
  }
  return { action, session, command, applied, blockers, warnings: warningsFor(latest), failures };
}

/** `held` are the sessions of one process, the latest first. */
async function blockersFor(context: Context, held: OpenSession[]): Promise<string[]> {
  const [{ shared, pid }] = held;
  const blockers = shared
    ? [`Process ${pid} is a server that other sessions may use. Quit the session in its tab.`]
    : [];
  for (const open of held.filter(({ state }) => state === "working")) {
    if (!await stuck(context, open)) return [...blockers, "It is working. Wait, or stop it in its tab."];
  }
  return blockers;
}

function warningsFor({ state, survey }: OpenSession): string[] {
  if (state === "waiting") return ["It waits for an answer, and that question will be dropped."];
  return state === "unknown" ? [`${survey.agent.label} does not tell whether it is working.`] : [];
}

async function planRestart(context: Context, open: OpenSession, all: OpenSession[]): Promise<RestartPlan> {
  const { survey, session, stored, pid } = open;
  if (all.some((other) => session && other.session === session && other.pid !== pid)) {
    return { blocker: "It is open in another process too. Close one of the two instead." };
  }
  if (!stored) return { blocker: "It has no stored session that aht could resume. Close it instead." };
  const panes = await Panes.read(context);
  const agents = await agentsInPanes(context, panes, [survey]);
  const agent = agents.find((agent) => panes.ancestryOf(pid!).includes(agent.pid));
  if (!agent) {
    const cause = "It is not in a tab of tmux or iTerm2, so aht cannot start it there.";
    return { blocker: [cause, ...panes.problems].join(" ") };
  }
  if (!hasInteractiveShell(panes, agent)) return { blocker: "Its tab has no shell, and would close with it." };
  const resolver = await PaneResolver.of(context);
  const saved = { ...agent.pane, agent: survey.agent.name, session, args: agent.flags };
  const { launch, problem } = await resolver.pane(saved);
  return launch ? { restart: { location: agent, launch } } : { blocker: problem };
}

function hasInteractiveShell(panes: Panes, { pid, pane }: PaneAgent): boolean {
  const ancestry = panes.ancestryOf(pid);
  const inPane = ancestry.slice(0, ancestry.indexOf(pane.pid) + 1).flatMap((pid) => panes.processes.get(pid) ?? []);
  // iTerm2 starts the shell through login.
  const outermost = inPane.findLast(({ name }) => name !== "login");
  if (!outermost || !SHELL_NAME.test(outermost.name)) return false;
  return !outermost.args.some((arg) => /^-[a-z]*c$/.test(arg));
}

async function endProcess({ platform }: Context, { pid, startTicks }: Process): Promise<void> {
  // The start time tells it from a later process with the same pid.
  const isRunning = () => {
    const current = platform.processes.get(pid);
    return current !== undefined && current.startTicks === startTicks;
  };
  try {
    if (isRunning()) Deno.kill(pid, "SIGTERM");
  } catch (error) {
    if (isRunning()) throw new Failure(`Process ${pid} could not be asked to end: ${messageOf(error)}`);
  }
  const deadline = performance.now() + END_WAIT_MS;
  while (isRunning()) {
    if (performance.now() >= deadline) {
      throw new Failure(`Process ${pid} has not ended after ${END_WAIT_MS / 1000} seconds. It was not forced to.`);
    }
    await sleep(POLL_MS);
  }
}
