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

const PROMPT_LENGTH = 200, ANSWER_LENGTH = 400;

/** The days on which something happened, oldest first. With `latest`, only that many. */
export function journal(ledger: Ledger, project: string, { since = 0, latest = Infinity } = {}) {
  // Whole days only, since a day that is written replaces its section of the journal file.
  const firstDay = startOfDay(since),
    sessions = sessionsOf(ledger, { project, since: firstDay }),
    rows = byRow(sessions);
  const timeOf = ({ session, time }: { session: number; time: number | null }) => time ?? rows.get(session)!.ended;
  const starts = [...new Set(slotsOf(ledger, sessions).map((slot) => startOfDay(timeOf(slot))))]
    .filter((start) => start >= firstDay).sort((a, b) => a - b);
  const days = new Map(
    starts.slice(-latest).map((start): [string, Day] => {
      const day = dayOf(start);
      return [day, { day, agents: [], asked: [], files: [], ended: null }];
    }),
  );

  const from = starts.slice(-latest)[0],
    recent = sessions.filter(({ ended }) => ended >= from),
    seen = new Set<string>();
  for (const event of keptEvents(ledger, { kinds: ["prompt", "edit"], sessions: recent, length: 2000 })) {
    const session = rows.get(event.session)!, time = timeOf(event), day = time >= from && days.get(dayOf(time));
    if (!day || event.kind === "prompt" && (event.sidechain || session.parent)) continue;
    const { agent, id } = session;
    const text = event.kind === "edit"
      ? pathToday(ledger, session, event.text, event.time)
      : excerpt(event.text, PROMPT_LENGTH);
    // A fork repeats the prompts of its original.
    const key = `${event.kind === "edit" ? day.day : time} ${text}`;
    if (seen.has(key) || event.detail.retimed) continue;
    seen.add(key);
    if (!day.agents.includes(agent)) day.agents.push(agent);
    if (event.kind === "edit") day.files.push(text);
    else day.asked.push({ time: time / 1000, agent, session: id, text });
  }
  for (const answer of lastAnswers(ledger, recent.filter(({ parent }) => !parent))) {
    const day = days.get(dayOf(timeOf(answer)));
    if (day) day.ended = excerpt(proseOf(answer.text), ANSWER_LENGTH) || day.ended;
  }
  for (const { asked } of days.values()) asked.sort((a, b) => a.time - b.time);
  const filled = [...days.values()].filter(({ agents }) => agents.length > 0);
  // A name or a subfolder may have been typed, so the sessions say which folder that is.
  const [folder = project] = sessions.map((session) => projectOf(ledger, session)).sort((a, b) => a.length - b.length);
  return { project: folder, days: filled, earlier_days: starts.length - days.size };
}

/** An answer without the code, tables and marks that make no sense on one line. */
function proseOf(markdown: string): string {
  return markdown.replace(/```[^]*?(```|$)/g, "").replace(/^(#+ |\s*\|).*$/gm, "").replace(/\*\*|`/g, "");
}

/** Every time zone's day begins at a multiple of it. */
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
