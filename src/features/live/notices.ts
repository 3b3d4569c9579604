import { basename } from "node:path";
import { agentNamed } from "../../agents/mod.ts";
import { mask } from "../../base/mask.ts";
import { excerpt } from "../../base/text.ts";
import { localMinute, MINUTE, startOfDay } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { type Board, type BoardRow, HERE, rowsOf } from "./board.ts";
import { duration } from "./duration.ts";
import { changeMemory, type Memory, type Seen } from "./memory.ts";
import { type Open, openSessions, type Stores } from "./open.ts";
import { lastEvents } from "./tail.ts";

type Occasion =
  | { kind: "waiting" }
  | { kind: "finished"; seconds: number }
  /** In seconds since 1970. */
  | { kind: "limit"; resets_at: number | null };

/** Something that the user should hear of. Its texts are masked. */
export type Notice = Occasion & BoardRow & {
  heading: string;
  text: string;
  /** Names the session in the memory. */
  key: string;
};

/** Of a session that is seen for the first time, an older stop at a limit is no news. */
const NEWS_MS = 10 * MINUTE;

function keyOf(machine: string, agent: string, session: unknown, pid: unknown): string {
  return [machine, agent, session ?? "", pid ?? ""].join(" ");
}

/** Finds what has happened in this machine's sessions since any aht last looked. */
export class LocalNews {
  /** As of the last look. */
  open: Open[] = [];
  /** For each session, how its files and state stood when they were searched for a limit. */
  private searched = new Map<string, string>();

  constructor(private readonly context: Context) {}

  /** Each event is given once, so deliver what it gives. */
  look(stores: Stores): Promise<Notice[]> {
    const { context } = this;
    return changeMemory(context, async (memory) => {
      const { sessions, notes } = await openSessions(context, stores), notices: Notice[] = [];
      const searched = new Map<string, string>(), now = context.now();
      for (const open of this.open = sessions) {
        // Its pid changes when a server's session gets or loses a client.
        const key = keyOf(HERE, open.survey.agent.name, open.session, open.clients ? "" : open.pid),
          before = memory[key];
        let occasion = advance(context, memory, key, { machine: HERE, state: open.state, since: open.since });
        searched.set(key, `${open.state} ${open.since} ${open.stored?.stamp}`);
        if (open.state !== "working" && searched.get(key) !== this.searched.get(key)) {
          const stop = await limitStop(open, Math.max(before?.limit ?? 0, before?.since ?? now) - NEWS_MS);
          // What looks like an end or a question is then only the stop.
          if (stop) {
            const resets_at = stop.resetsAt ? stop.resetsAt / 1000 : null;
            occasion = stop.time > (before?.limit ?? 0) ? { kind: "limit", resets_at } : undefined;
            memory[key]!.limit = stop.time;
          }
        }
        if (occasion) notices.push(noticeOf(context, key, occasion, (await rowsOf(context, [open]))[0]));
      }
      this.searched = searched;
      if (notes.length === 0) forget(memory, [HERE], new Set(searched.keys()));
      return notices;
    });
  }
}

/** The same for these other machines. One that cannot be reached keeps what is known of it. */
export async function newsElsewhere(
  context: Context,
  names: readonly string[],
): Promise<{ notices: Notice[]; unreachable: Board["unreachable"] }> {
  const { sessions, unreachable } = await (await import("./elsewhere.ts")).sessionsElsewhere(context, names);
  const rows = new Map(sessions.map((row) => [keyOf(row.machine, row.agent, row.session, row.pid), row]));
  const notices = await changeMemory(context, (memory) => {
    forget(memory, names.filter((name) => !unreachable.some(({ machine }) => machine === name)), new Set(rows.keys()));
    return [...rows].flatMap(([key, row]) => {
      const occasion = advance(context, memory, key, { machine: row.machine, state: row.state });
      return occasion ? noticeOf(context, key, occasion, row) : [];
    });
  });
  return { notices, unreachable };
}

function forget(memory: Memory, machines: string[], open: Set<string>): void {
  for (const [key, seen] of Object.entries(memory)) {
    if (!open.has(key) && machines.includes(seen?.machine ?? HERE)) delete memory[key];
  }
}

/** Notes a session's state, and gives what the change amounts to. */
function advance(
  context: Context,
  memory: Memory,
  key: string,
  { machine, state, since }: Pick<Seen, "machine" | "state"> & { since?: number },
): Occasion | undefined {
  const before = memory[key], begunAgain = since !== undefined && since > (before?.since ?? 0);
  if (before && (state === "unknown" || (state === before.state && !begunAgain))) return undefined;
  // After an approval some agents go on with the turn that began before it. The wait is not work.
  const seen = memory[key] = { ...before, machine, state, since: begunAgain ? since : context.now() };
  if (state === "waiting") return { kind: "waiting" };
  if (state !== "idle" || before?.state !== "working") return undefined;
  // Work that was seen late can have ended, by the agent's own record, before it was seen.
  const seconds = Math.max(0, Math.round((seen.since - before.since) / 1000)), { settings } = context;
  const least = Math.min(settings.notify_finished_minutes * 60, settings.chimes ? settings.chime_done_after : Infinity);
  return seconds >= least ? { kind: "finished", seconds } : undefined;
}

/** The stop at a usage limit that a session ends with, if it does. */
async function limitStop(open: Open, after: number): Promise<{ time: number; resetsAt?: number } | undefined> {
  const last = (await lastEvents(open, after))
    .findLast(({ kind, sidechain }) => !sidechain && /^(prompt|answer|call|limit)$/.test(kind));
  return last?.kind === "limit" ? last : undefined;
}

function noticeOf(context: Context, key: string, occasion: Occasion, row: BoardRow): Notice {
  const what = occasion.kind === "waiting"
    ? "waits for you"
    : occasion.kind === "finished"
    ? `has finished after ${duration(occasion.seconds * 1000)}`
    : "has hit its usage limit";
  const detail = occasion.kind === "limit" && occasion.resets_at
    ? `It resets ${clockTime(occasion.resets_at * 1000, context.now())}.`
    : occasion.kind === "waiting" && row.waiting_for;
  const place = [row.project && excerpt(mask(basename(row.project)), 60), row.machine !== HERE && `@ ${row.machine}`]
    .filter(Boolean).join(" ");
  const heading = `${place && `${place}: `}${agentNamed(row.agent)!.label} ${what}`;
  return { ...occasion, ...row, key, heading, text: [row.title, detail].filter(Boolean).join("\n") };
}

function clockTime(ms: number, now: number): string {
  const [day, time] = localMinute(ms).split(" ");
  return startOfDay(ms) === startOfDay(now) ? `at ${time}` : `on ${day} at ${time}`;
}
