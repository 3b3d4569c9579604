// Which row of a report a session's work belongs to.
import { FolderIndex } from "../../base/path_map.ts";
import { startOfDay, startOfMonth, startOfWeek } from "../../base/time.ts";
import { expandPath, realPath } from "../../base/typed_path.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { type LedgerSession, parentOf } from "../ledger/sessions.ts";
import { dayOf } from "./active_time.ts";
import { projectOf, repositoryFinder } from "./projects.ts";

export const GROUPINGS = ["project", "agent", "area", "model", "session", "day", "week", "month"] as const;
export type Grouping = (typeof GROUPINGS)[number];

export interface Group {
  /** Null for what has no project, area or model. A week is named by its Monday. */
  name: string | null;
  /** Only a session has these. */
  agent?: string;
  project?: string | null;
  title?: string | null;
}

/** Gives the same object for all work of one row. */
export type Grouper = (session: LedgerSession, time: number, model: string) => Group;

const PERIODS: Partial<Record<Grouping, (time: number) => string>> = {
  day: dayOf,
  week: (time) => dayOf(startOfWeek(time)),
  month: (time) => dayOf(startOfMonth(time)).slice(0, 7),
};

export function isByDate(by: Grouping): boolean {
  return by in PERIODS;
}

export function grouper(ledger: Ledger, by: Grouping): Grouper {
  const named = remembering((name: string): Group => ({ name: name || null }));
  const periodOf = PERIODS[by];
  if (periodOf) {
    const ofDay = remembering((start: number) => named(periodOf(start)));
    return (_, time) => ofDay(startOfDay(time));
  }
  if (by === "model") return (_session, _time, model) => named(model);
  if (by === "agent") return ({ agent }) => named(agent);
  if (by === "session") return remembering(sessionGrouper(ledger));
  const nameOf = by === "area" ? areaFinder(ledger) : repositoryNamer(ledger);
  return remembering((session: LedgerSession) => named(nameOf(session)));
}

function remembering<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new Map<Key, Value>();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key)!;
  };
}

/** A worktree counts for its repository. */
function repositoryNamer(ledger: Ledger): (session: LedgerSession) => string {
  const repositoryOf = remembering(repositoryFinder(ledger));
  return (session) => repositoryOf(projectOf(ledger, session));
}

/** A folder counts for the innermost area around it. */
function areaFinder(ledger: Ledger): (session: LedgerSession) => string {
  const { home, env, platform, settings } = ledger.context;
  const folders = Object.entries(settings.report_areas)
    .map(([label, folder]) => [realPath(expandPath(folder, { home, cwd: home, env })), label] as const);
  const areas = new FolderIndex(platform.spelling, folders);
  const repositoryOf = repositoryNamer(ledger);
  return (session) => areas.around(session.folder) ?? areas.around(repositoryOf(session)) ?? "";
}

/** A subagent counts for the session that started it. */
function sessionGrouper(ledger: Ledger): (session: LedgerSession) => Group {
  const repositoryOf = repositoryNamer(ledger);
  const groups = new Map<string, Group>();
  return (member) => {
    const session = topOf(ledger, member);
    const { agent, title } = session;
    const name = session.parent ?? session.id;
    const key = `${agent} ${name}`;
    if (!groups.has(key)) groups.set(key, { name, agent, project: repositoryOf(session) || null, title });
    return groups.get(key)!;
  };
}

const DEEPEST_SUBAGENT = 16;

/** The session that the user began, or the nearest to it that is still there. */
export function topOf(ledger: Ledger, member: LedgerSession): LedgerSession {
  let session = member;
  for (let depth = 0; session.parent !== undefined && depth < DEEPEST_SUBAGENT; depth++) {
    const parent = parentOf(ledger, session);
    if (!parent) break;
    session = parent;
  }
  return session;
}
