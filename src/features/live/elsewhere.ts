import { Failure, messageOf } from "../../base/errors.ts";
import { mask } from "../../base/mask.ts";
import { excerpt } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { Registry } from "../../projects/registry.ts";
import { handoverEntries } from "../handover/entries.ts";
import { connect } from "../handover/remote/ssh.ts";
import { probe } from "../handover/remote/machine.ts";
import { remoteNamed } from "../handover/remote/remotes.ts";
import { runningThere } from "../handover/session/running.ts";
import { type Board, type BoardRow, indexedTitles } from "./rows.ts";
import { LONGEST_REASON } from "./signs.ts";

const TIMEOUT_MS = 5000;

/** The open sessions on these machines, which are asked at the same time. */
export async function sessionsElsewhere(context: Context, names: readonly string[]): Promise<Omit<Board, "notes">> {
  const answers = await Promise.allSettled(names.map((name) => sessionsOn(context, name)));
  return {
    sessions: answers.flatMap((answer) => answer.status === "fulfilled" ? answer.value : []),
    unreachable: answers.flatMap((answer, i) =>
      answer.status === "rejected" ? outOfReach(names[i], answer.reason) : []
    ),
  };
}

/** The error is one line, which names the machine. */
function outOfReach(machine: string, reason: unknown): Board["unreachable"][number] {
  const [line] = messageOf(reason).split("\n");
  return { machine, error: line.includes(machine) ? line : `${machine}: ${line}` };
}

async function sessionsOn(context: Context, machine: string): Promise<BoardRow[]> {
  await using connection = connect(context, remoteNamed(context, machine));
  const { sessions } = await inTime(
    machine,
    probe(connection, []).then((remote) => runningThere(context, connection, remote)),
  );
  // A session that was handed over has kept its id.
  const titles = indexedTitles(context, sessions);
  const away = projectsAwayOn(context, machine);
  return sessions.map(({ agent, session, folder, state, waitingFor, pid }, i) => ({
    machine,
    agent,
    session: session ?? null,
    project: folder ?? null,
    project_here: away.find(({ there }) => `${folder}/`.startsWith(`${there}/`))?.here,
    title: titles[i] ?? null,
    state,
    waiting_for: waitingFor ? excerpt(mask(waitingFor), LONGEST_REASON) : null,
    pid: pid ?? null,
    since: null,
  }));
}

/** Each one's folder here and there, the innermost first. */
function projectsAwayOn(context: Context, machine: string): { here: string; there: string }[] {
  return [...handoverEntries(new Registry(context)).values()]
    .flatMap(({ real_path, away }) => away?.remote === machine ? [{ here: real_path, there: away.path }] : [])
    .toSorted((a, b) => b.there.length - a.there.length);
}

function inTime<T>(machine: string, work: Promise<T>): Promise<T> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(
    () => late.reject(new Failure(`${machine} did not answer within ${TIMEOUT_MS / 1000} seconds.`)),
    TIMEOUT_MS,
  );
  return Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
}
