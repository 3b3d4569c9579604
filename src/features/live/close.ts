import { BadInput, Failure, messageOf } from "../../base/errors.ts";
import { sleep } from "../../base/locks.ts";
import type { Process } from "../../platform/platform.ts";
import type { Context } from "../../projects/context.ts";
import { type Launch, lineOf, SHELL_NAME, typeCommand } from "../terminals/launch.ts";
import { Panes, type Spot } from "../terminals/panes.ts";
import { seatsOf } from "../terminals/seats.ts";
import { Today } from "../workspace/today.ts";
import { type BoardRow, rowsOf } from "./board.ts";
import { stuck } from "./checkup.ts";
import { type Open, openSessions, readStores } from "./open.ts";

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

const END_WAIT_MS = 15_000, POLL_MS = 100;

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
  const held = sessions.filter((open) => open.pid === pid), process = context.platform.processes.get(pid);
  if (held.length === 0 || !process) throw new BadInput(`Process ${pid} is no open session. aht board lists them.`);
  const [open] = held.sort((a, b) => (b.stored?.updated ?? 0) - (a.stored?.updated ?? 0));
  const blockers: string[] = [], warnings: string[] = [];
  if (open.shared) {
    blockers.push(`Process ${pid} is a server that other sessions may use. Quit the session in its tab.`);
  }
  for (const one of held) {
    if (one.state === "working" && !await stuck(context, one)) {
      blockers.push("It is working. Wait, or stop it in its tab.");
    }
  }
  if (open.state === "waiting") warnings.push("It waits for an answer, and that question will be dropped.");
  if (open.state === "unknown") warnings.push(`${open.survey.agent.label} does not tell whether it is working.`);
  const again = action === "restart" ? await restartOf(context, open, sessions) : undefined;
  if (typeof again === "string") blockers.push(again);
  const restart = typeof again === "object" ? again : undefined, applied = apply && blockers.length === 0;
  const [session] = await rowsOf(context, [open]), command = restart ? lineOf(context, restart.launch) : null;
  if (applied) await end(context, process);
  const failures: string[] = [];
  if (applied && restart) {
    await typeCommand(context, restart.spot, restart.launch).catch((error) => failures.push(messageOf(error)));
  }
  return { action, session, command, applied, blockers: [...new Set(blockers)], warnings, failures };
}

/** Where and how a session is started again, or why it cannot be. */
async function restartOf(context: Context, open: Open, all: Open[]): Promise<{ spot: Spot; launch: Launch } | string> {
  const { survey, session, stored, pid } = open;
  if (all.some((other) => session && other.session === session && other.pid !== pid)) {
    return "It is open in another process too. Close one of the two instead.";
  }
  if (!stored) return "It has no stored session that aht could resume. Close it instead.";
  const panes = await Panes.read(context);
  const seat = (await seatsOf(context, panes, [survey])).find((seat) => panes.lineOf(pid!).includes(seat.pid));
  if (!seat) {
    return ["It is not in a tab of tmux or iTerm2, so aht cannot start it there.", ...panes.problems].join(" ");
  }
  // iTerm2 starts the shell through login.
  const line = panes.lineOf(seat.pid), inPane = line.slice(0, line.indexOf(seat.pane.pid) + 1);
  const shell = inPane.map((pid) => panes.processes.get(pid)).findLast((process) =>
    process && process.name !== "login"
  );
  if (!shell || !SHELL_NAME.test(shell.name) || shell.args.some((arg) => /^-[a-z]*c$/.test(arg))) {
    return "Its tab has no shell, and would close with it.";
  }
  const saved = { ...seat.pane, agent: survey.agent.name, session, args: seat.flags };
  const { launch, problem } = await (await Today.of(context)).pane(saved);
  return launch ? { spot: seat, launch } : problem!;
}

async function end({ platform }: Context, { pid, startTicks }: Process): Promise<void> {
  const runs = () => [platform.processes.get(pid)].some((now) => now && now.startTicks === startTicks);
  try {
    if (runs()) Deno.kill(pid, "SIGTERM");
  } catch (error) {
    if (runs()) throw new Failure(`Process ${pid} could not be asked to end: ${messageOf(error)}`);
  }
  for (const deadline = performance.now() + END_WAIT_MS; runs(); await sleep(POLL_MS)) {
    if (performance.now() < deadline) continue;
    throw new Failure(`Process ${pid} has not ended after ${END_WAIT_MS / 1000} seconds. It was not forced to.`);
  }
}
