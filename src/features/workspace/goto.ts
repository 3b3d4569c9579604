import { attempt, BadInput, Failure } from "../../base/errors.ts";
import { expandPath, realPath } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import type { PaneLocation } from "../terminals/panes.ts";
import type { PaneAgent } from "../terminals/pane_agents.ts";
import { type OpenTerminals, readTerminals } from "./capture.ts";

export interface FocusedPane {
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
export async function goTo(context: Context, target: string): Promise<FocusedPane> {
  const terminals = await readTerminals(context);
  const location = find(context, terminals, target);
  if (!location) {
    const cause = terminals.panes.layouts.size > 0 ? `No tab has ${target}.` : "Neither tmux nor iTerm2 is running.";
    throw new Failure(terminals.panes.problems[0] ?? cause);
  }
  const { terminal, tab, pane } = location;
  const running = terminals.agents.find((running) => running.pane === pane);
  return {
    terminal: terminal.name,
    pane: pane.id,
    title: tab.title ?? null,
    folder: pane.folder,
    agent: running?.survey.agent.name ?? null,
    session: running?.session ?? null,
    attach: await terminal.focus(pane.id) ?? null,
  };
}

/** The open session whose id starts like this. Throws BadInput if several do. */
export function agentOfSession(agents: readonly PaneAgent[], start: string): PaneAgent | undefined {
  const found = agents.filter(({ session }) => start.length >= SHORTEST_ID && session?.startsWith(start));
  const ids = [...new Set(found.map(({ session }) => session))];
  if (ids.length > 1) throw new BadInput(`${start} could be ${ids.join(" or ")}.`);
  return found[0];
}

/** In a folder, a session that waits for the user comes before any other, and an agent before a plain shell. */
function find(context: Context, { panes, agents }: OpenTerminals, target: string): PaneLocation | undefined {
  const pid = /^\d+$/.test(target) ? Number(target) : undefined;
  const { spelling } = context.platform;
  const folder = attempt(() => realPath(expandPath(target, context)));
  const ranked: PaneLocation[] = [
    ...agents.toSorted((a, b) => URGENCY.indexOf(a.live.state) - URGENCY.indexOf(b.live.state)),
    ...panes.all,
  ];
  return (pid ? agents.find(({ live }) => live.pid === pid) ?? panes.ofProcess(pid) : undefined) ??
    agentOfSession(agents, target) ??
    ranked.find(({ pane }) => folder && spelling.contains(folder, pane.folder)) ??
    ranked.find(({ tab }) => tab.title?.toLowerCase() === target.toLowerCase());
}
