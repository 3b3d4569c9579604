import type { LiveSession } from "../../agents/contract/agent.ts";
import { compareText } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { openSessions, readStores } from "./open.ts";
import { type Board, type BoardRow, rowsOf } from "./rows.ts";

export type { Board, BoardRow };

/** The most pressing first. */
const STATES: LiveSession["state"][] = ["waiting", "working", "idle", "unknown"];

/** Every open session, here and unless `local` on each other machine. Those that wait come first. */
export async function readBoard(context: Context, { local }: { local: boolean }): Promise<Board> {
  const names = local ? [] : Object.keys(context.settings.remotes);
  const asked = names.length > 0 ? (await import("./elsewhere.ts")).sessionsElsewhere(context, names) : undefined;
  const { sessions, notes } = await openSessions(context, await readStores(context));
  const here = await rowsOf(context, sessions);
  const there = await asked;
  return { sessions: inOrder([...here, ...there?.sessions ?? []]), unreachable: there?.unreachable ?? [], notes };
}

export function inOrder(rows: readonly BoardRow[]): BoardRow[] {
  return rows.toSorted((a, b) =>
    STATES.indexOf(a.state) - STATES.indexOf(b.state) || compareText(a.project ?? "", b.project ?? "") ||
    (a.pid ?? 0) - (b.pid ?? 0)
  );
}
