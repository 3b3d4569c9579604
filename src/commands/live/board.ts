import { BadUsage } from "../../base/errors.ts";
import { sleep } from "../../base/locks.ts";
import { excerpt } from "../../base/text.ts";
import { inOrder, readBoard } from "../../features/live/board.ts";
import { duration } from "../../features/live/duration.ts";
import { type Board, type BoardRow, HERE } from "../../features/live/rows.ts";
import type { Context } from "../../projects/context.ts";
import { type Drawing, lines, paragraph, pathText, table, type Text, toned } from "../contract/blocks.ts";
import type { TerminalAccess } from "../contract/frontend.ts";
import { query } from "../contract/work.ts";
import { board } from "./specs.ts";

type RemoteBoard = Omit<Board, "notes">;

const TONES = { waiting: "warning", working: "good", idle: "muted", unknown: "muted" } as const;
const LOCAL_INTERVAL_MS = 1000;
const REMOTE_INTERVAL_MS = 15_000;
const CLEAR_SCREEN = "\x1b[H\x1b[J";
const CUT_LONG_LINES = "\x1b[?7l";
const WRAP_LONG_LINES = "\x1b[?7h";

export const showBoard = query(board, async ({ context, input }) => {
  const data = await readBoard(context, { local: input.local });
  return { data, view: () => boardView(data, context.now()) };
});

/** Runs until it is interrupted. */
export const watchBoard = query<typeof board, never>(board, async ({ context, input, terminal }) => {
  if (!terminal) throw new BadUsage("Only a terminal can keep showing the board.");
  const latestRemote = remotePoller(context, input.local ? [] : Object.keys(context.settings.remotes));
  let shown: string | undefined;
  while (true) {
    const remote = await latestRemote();
    const local = await readBoard(context, { local: true });
    const data = { ...local, ...remote, sessions: inOrder([...local.sessions, ...remote.sessions]) };
    const view = boardView(data, terminal.hasReader ? context.now() : undefined);
    const current = JSON.stringify(terminal.wantsJson ? data : view);
    if (current !== shown) await (terminal.wantsJson ? terminal.write(`${current}\n`) : redraw(terminal, view));
    shown = current;
    await sleep(LOCAL_INTERVAL_MS);
  }
});

/** Gives the other machines' last answer at once, and asks them again in the background when that is due. */
function remotePoller(context: Context, machines: string[]): () => Promise<RemoteBoard> {
  let latest: RemoteBoard = { sessions: [], unreachable: [] };
  let dueAt = machines.length > 0 ? 0 : Infinity;
  return async () => {
    if (context.now() < dueAt) return latest;
    dueAt = Infinity;
    const { sessionsElsewhere } = await import("../../features/live/elsewhere.ts");
    sessionsElsewhere(context, machines).then((answer) => {
      latest = answer;
      dueAt = context.now() + REMOTE_INTERVAL_MS;
    });
    return latest;
  };
}

async function redraw(terminal: TerminalAccess, view: Drawing): Promise<void> {
  if (terminal.hasReader) terminal.write(CLEAR_SCREEN + CUT_LONG_LINES);
  await terminal.show(view);
  terminal.write(terminal.hasReader ? WRAP_LONG_LINES : "\n");
}

/** Without `now`, it leaves out how long each state has lasted. */
function boardView({ sessions, unreachable, notes }: Board, now?: number): Drawing {
  return [
    sessions.length > 0 ? table(sessions.map((session) => rowOf(session, now))) : "No session is open.",
    sessions.some(({ machine }) => machine === HERE) &&
    paragraph(toned("muted", "aht goto PID brings one to the front.")),
    lines([...unreachable.map(({ error }) => error), ...notes]),
  ];
}

function rowOf({ machine, agent, project, title, state, waiting_for, pid, since }: BoardRow, now?: number): Text[] {
  return [
    toned(TONES[state], state),
    since && now ? duration(now - since * 1000) : "",
    agent,
    machine === HERE ? project && pathText(project) : `${machine}:${project ?? ""}`,
    toned("muted", pid),
    [excerpt(title ?? "", waiting_for ? 32 : 60), waiting_for && toned("warning", `  → ${waiting_for}`)],
  ];
}
