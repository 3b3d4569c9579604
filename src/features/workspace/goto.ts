import { attempt, BadInput, Failure } from "../../base/errors.ts";
import { expandPath, realPath } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import type { Spot } from "../terminals/panes.ts";
import type { Seat } from "../terminals/seats.ts";
import { lookAround, type Scene } from "./capture.ts";

export interface Gone {
  terminal: string;
  pane: string;
  title: string | null;
  folder: string;
  agent: string | null;
  session: string | null;
  /** The command that shows it, if nobody is looking at its terminal. */
  attach: string[] | null;
}

const URGENCY = ["waiting", "working", "idle", "unknown"];
const SHORTEST_ID = 4;

/** Brings the pane of a pid, a session, a folder or a tab's title to the front. Throws Failure if there is none. */
export async function goTo(context: Context, target: string): Promise<Gone> {
  const scene = await lookAround(context), spot = find(context, scene, target);
  if (!spot) {
    const cause = scene.panes.layouts.size > 0 ? `No tab has ${target}.` : "Neither tmux nor iTerm2 is running.";
    throw new Failure(scene.panes.problems[0] ?? cause);
  }
  const { terminal, tab, pane } = spot, seat = scene.seats.find((seat) => seat.pane === pane);
  return {
    terminal: terminal.name,
    pane: pane.id,
    title: tab.title ?? null,
    folder: pane.folder,
    agent: seat?.survey.agent.name ?? null,
    session: seat?.session ?? null,
    attach: await terminal.focus(pane.id) ?? null,
  };
}

/** The open session whose id starts like this. Throws BadInput if several do. */
export function seatOfSession(seats: readonly Seat[], start: string): Seat | undefined {
  const found = seats.filter(({ session }) => start.length >= SHORTEST_ID && session?.startsWith(start));
  const ids = [...new Set(found.map(({ session }) => session))];
  if (ids.length > 1) throw new BadInput(`${start} could be ${ids.join(" or ")}.`);
  return found[0];
}

/** In a folder, a session that waits for the user comes before any other, and an agent before a plain shell. */
function find(context: Context, { panes, seats }: Scene, target: string): Spot | undefined {
  const pid = /^\d+$/.test(target) ? Number(target) : undefined, { spelling } = context.platform;
  const folder = attempt(() => realPath(expandPath(target, context)));
  const ranked: Spot[] = [
    ...seats.toSorted((a, b) => URGENCY.indexOf(a.live.state) - URGENCY.indexOf(b.live.state)),
    ...panes.spots,
  ];
  return (pid ? seats.find(({ live }) => live.pid === pid) ?? panes.ofProcess(pid) : undefined) ??
    seatOfSession(seats, target) ??
    ranked.find(({ pane }) => folder && spelling.contains(folder, pane.folder)) ??
    ranked.find(({ tab }) => tab.title?.toLowerCase() === target.toLowerCase());
}
