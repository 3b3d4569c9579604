import type { Retention } from "../../agents/contract/retention.ts";
import { messageOf } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { DAY, localTime } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import type { Survey } from "../../projects/stores.ts";

const SOON_DAYS = 7;

/** What one store's agent will delete, and when. */
export interface RetentionRow {
  agent: string;
  label: string;
  /** False once its clean-up is turned off. */
  deletes: boolean;
  what: string;
  /** Days without use after which it deletes. */
  days: number | null;
  /** The number of sessions that it keeps for each folder. */
  most: number | null;
  /** Sessions that its next clean-up takes, and those that it will have taken in a week, the former included. */
  overdue: number;
  within_week: number;
  /** When the next session goes, in local time. It is in the past if one is overdue. */
  next: string | null;
  file: string | null;
  setting: string | null;
  warning: string | null;
  /** All of this as a sentence. */
  summary: string;
}

/** The clean-up rules of a store's agent; undefined if it has none. Throws when its settings cannot be read. */
export async function retentionOf({ agent, store }: Survey): Promise<Retention | undefined> {
  return await agent.retention?.(store);
}

/** A row for each surveyed store whose agent has a clean-up, whether that is on or off. */
export function retentionRows(context: Context, surveys: readonly Survey[]): Promise<RetentionRow[]> {
  return Promise.all(
    surveys.filter(({ agent }) => agent.retention).map((survey) =>
      retentionOf(survey).then((rules) => rowOf(survey, rules!, context.now()), (error) => unknown(survey, error))
    ),
  );
}

function rowOf({ agent, history }: Survey, rules: Retention, now: number): RetentionRow {
  const { what, days, most, file, setting, warning } = rules;
  const deletes = days !== undefined || most !== undefined;
  const ends = [...Map.groupBy(rules.sessions && deletes ? history.sessions : [], ({ folder }) => folder).values()]
    .flatMap((sessions) =>
      sessions.sort((a, b) => b.updated - a.updated)
        .map(({ updated }, rank) =>
          Math.min(updated + (days ?? Infinity) * DAY, rank < (most ?? Infinity) ? Infinity : now)
        )
    ).filter(Number.isFinite).sort((a, b) => a - b);
  const by = (time: number) => ends.filter((end) => end <= time).length;
  const overdue = by(now);
  const within_week = by(now + SOON_DAYS * DAY);
  const next = ends.length > 0 ? localTime(ends[0]) : null;

  const limits = [
    ...days === undefined
      ? []
      : [`after ${days < 1 && days > 0 ? count(Math.round(days * 24), "hour") : count(days, "day")}`],
    ...most === undefined ? [] : [`beyond ${most} in a folder`],
  ];
  const coming = [
    overdue > 0 && `${count(overdue, "session")} at its next clean-up`,
    within_week > overdue && `${count(within_week - overdue, "session")} within a week`,
    within_week === 0 && next && `the first on ${next.slice(0, 10)}`,
  ].filter(Boolean).join(", ");
  return {
    agent: agent.name,
    label: agent.label,
    deletes,
    what,
    days: days ?? null,
    most: most ?? null,
    overdue,
    within_week,
    next,
    file,
    setting,
    warning: warning ?? null,
    summary: deletes
      ? `${agent.label} deletes ${what} ${limits.join(" or ")}${coming && `: ${coming}`}.`
      : `${agent.label} keeps its history.`,
  };
}

/** Settings that cannot be read must not pass for a promise to keep. */
function unknown({ agent }: Survey, error: unknown): RetentionRow {
  return {
    agent: agent.name,
    label: agent.label,
    deletes: true,
    what: "history",
    days: null,
    most: null,
    overdue: 0,
    within_week: 0,
    next: null,
    file: null,
    setting: null,
    warning: messageOf(error),
    summary: `${agent.label} may delete history: its settings cannot be read.`,
  };
}
