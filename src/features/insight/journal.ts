import { excerpt } from "../../base/text.ts";
import { MINUTE, startOfDay } from "../../base/time.ts";
import { amongSessions, keptEvents, pathToday } from "../ledger/facts.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { type LedgerSession, sessionsOf } from "../ledger/sessions.ts";
import { dayOf } from "./active_time.ts";
import { byRow, projectOf } from "./projects.ts";

/** One local day of a project. Times are seconds since 1970. */
export interface Day {
  day: string;
  agents: string[];
  asked: { time: number; agent: string; session: string; text: string }[];
  /** Where they are today. */
  files: string[];
  /** The beginning of the day's last answer. */
  ended: string | null;
}

const PROMPT_LENGTH = 200;
const ANSWER_LENGTH = 400;

export interface Journal {
  project: string;
  days: Day[];
  /** How many days with work came before those. */
  earlier_days: number;
}

/** The days on which something happened, oldest first. With `latest`, only that many. */
export function journal(ledger: Ledger, project: string, { since = 0, latest = Infinity } = {}): Journal {
  // Whole days only, since a day that is written replaces its section of the journal file.
  const firstDay = startOfDay(since);
  const sessions = sessionsOf(ledger, { project, since: firstDay });
  const allStarts = startsOfDays(ledger, sessions).filter((start) => start >= firstDay);
  const starts = allStarts.slice(-latest);
  const days = new Map(starts.map(dayOf).map((day) => [day, emptyDay(day)]));
  const recent = sessions.filter(({ ended }) => ended >= starts[0]);
  addPromptsAndEdits(ledger, recent, days);
  addEndings(ledger, recent.filter(({ parent }) => !parent), days);
  // A name or a subfolder may have been typed, so the sessions say which folder that is.
  const [folder = project] = sessions.map((session) => projectOf(ledger, session)).sort((a, b) => a.length - b.length);
  return {
    project: folder,
    days: [...days.values()].filter(({ agents }) => agents.length > 0),
    earlier_days: allStarts.length - starts.length,
  };
}

function emptyDay(day: string): Day {
  return { day, agents: [], asked: [], files: [], ended: null };
}

/** The start of each day with a prompt or an edit, in order. */
function startsOfDays(ledger: Ledger, sessions: LedgerSession[]): number[] {
  const rows = byRow(sessions);
  const starts = slotsOf(ledger, sessions).map(({ session, time }) => startOfDay(time ?? rows.get(session)!.ended));
  return [...new Set(starts)].sort((a, b) => a - b);
}

function addPromptsAndEdits(ledger: Ledger, sessions: LedgerSession[], days: ReadonlyMap<string, Day>): void {
  const rows = byRow(sessions);
  const seen = new Set<string>();
  for (const event of keptEvents(ledger, { kinds: ["prompt", "edit"], sessions, length: 2000 })) {
    const session = rows.get(event.session)!;
    const time = event.time ?? session.ended;
    const day = days.get(dayOf(time));
    const isEdit = event.kind === "edit";
    const isSubagentTask = !isEdit && (event.sidechain || session.parent);
    if (!day || isSubagentTask || event.detail.retimed) continue;

    const text = isEdit ? pathToday(ledger, session, event.text, event.time) : excerpt(event.text, PROMPT_LENGTH);
    // A file is named once a day, and a fork repeats the prompts of its original.
    const key = `${isEdit ? day.day : time} ${text}`;
    if (seen.has(key)) continue;
    seen.add(key);
    const { agent, id } = session;
    if (!day.agents.includes(agent)) day.agents.push(agent);
    if (isEdit) day.files.push(text);
    else day.asked.push({ time: time / 1000, agent, session: id, text });
  }
  for (const { asked } of days.values()) asked.sort((a, b) => a.time - b.time);
}

function addEndings(ledger: Ledger, sessions: LedgerSession[], days: ReadonlyMap<string, Day>): void {
  const rows = byRow(sessions);
  for (const { session, time, text } of lastAnswers(ledger, sessions)) {
    const day = days.get(dayOf(time ?? rows.get(session)!.ended));
    if (day) day.ended = excerpt(proseOf(text), ANSWER_LENGTH) || day.ended;
  }
}

/** An answer without the code, tables and marks that make no sense on one line. */
function proseOf(markdown: string): string {
  return markdown.replace(/```[^]*?(```|$)/g, "").replace(/^(#+ |\s*\|).*$/gm, "").replace(/\*\*|`/g, "");
}

/** Groups events by the quarter of an hour, since in every time zone a day begins at one. */
const SLOT = `CAST(time / ${15 * MINUTE} AS INTEGER), iif(time, 0, session)`;

function slotsOf({ database }: Ledger, sessions: LedgerSession[]): { session: number; time: number | null }[] {
  return database.all(
    `SELECT session, time FROM events WHERE kind IN ('prompt', 'edit') AND ${amongSessions("session", sessions)}
     GROUP BY ${SLOT}`,
  );
}

/** The last of each quarter of an hour, in order. */
function lastAnswers({ database }: Ledger, sessions: LedgerSession[]) {
  return database.all<{ session: number; time: number | null; text: string }>(
    `SELECT session, time, substr(text, 1, 2000) AS text, max(ifnull(time, id)) FROM events
     WHERE kind = 'answer' AND NOT sidechain AND ${amongSessions("session", sessions)} GROUP BY ${SLOT} ORDER BY time`,
  );
}
