// Written without Intl, which takes most of a Deno start-up to load.
import { BadInput } from "./errors.ts";

export const MINUTE = 60_000, HOUR = 60 * MINUTE, DAY = 24 * HOUR;

/** Local time as `YYYY-MM-DDTHH:MM:SS`. */
export function localTime(ms: number): string {
  return new Date(ms - new Date(ms).getTimezoneOffset() * MINUTE).toISOString().slice(0, 19);
}

/** Local time as `YYYY-MM-DD HH:MM`, for people. */
export function localMinute(ms: number): string {
  return localTime(ms).slice(0, 16).replace("T", " ");
}

/** Local time as `YYYYMMDD-HHMMSS`, for names. */
export function localStamp(ms: number): string {
  return localTime(ms).replace(/[-:]/g, "").replace("T", "-");
}

/** How long ago, as a person would say it; the date once it is more than a month. */
export function ago(ms: number, now: number): string {
  const gap = now - ms;
  if (gap < MINUTE) return "just now";
  if (gap < HOUR) return `${Math.floor(gap / MINUTE)} min ago`;
  if (gap < 2 * DAY) return `${Math.floor(gap / HOUR)} h ago`;
  return gap < 31 * DAY ? `${Math.floor(gap / DAY)} days ago` : localTime(ms).slice(0, 10);
}

/** Local midnight of the day of a time, or of so many days later. */
export function startOfDay(ms: number, daysLater = 0): number {
  const date = new Date(ms);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater).getTime();
}

/** Local midnight of the Monday of a time's week, or so many weeks later. */
export function startOfWeek(ms: number, weeksLater = 0): number {
  return startOfDay(ms, 7 * weeksLater - (new Date(ms).getDay() + 6) % 7);
}

export function startOfMonth(ms: number, monthsLater = 0): number {
  const date = new Date(ms);
  return new Date(date.getFullYear(), date.getMonth() + monthsLater).getTime();
}

function startOfYear(ms: number, yearsLater = 0): number {
  return new Date(new Date(ms).getFullYear() + yearsLater, 0).getTime();
}

const CALENDAR = { week: startOfWeek, month: startOfMonth, year: startOfYear };

/** The stretch of time that a typed date names. `--since` takes its start, and `--until` its end, which is not in it. */
export interface Period {
  start: number;
  end: number;
}

const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");
const UNITS: [name: RegExp, ms: number][] = [
  [/^min(ute)?s?$/, MINUTE],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|wks?|weeks?)$/, 7 * DAY],
  [/^(mo|months?)$/, 30 * DAY],
  [/^(y|yrs?|years?)$/, 365 * DAY],
];

/**
 * A date as people type it, in local time: `today`, `week`, `7d`, `3 hours ago`, `friday`, `last month`, `2027-01-02`,
 * `2027-01`, `2 Jan`. Days, weeks and longer reach back to midnight. With `this` or `last`, a week, a month or a year is
 * the calendar's. Throws BadInput, saying why.
 */
export function parsePeriod(typed: string, now: number): Period {
  const text = typed.trim().toLowerCase().replace(/[\s,]+/g, " ");
  const period = relativePeriod(text, now) ?? calendarPeriod(text, now);
  if (period && Number.isFinite(new Date(period.start).getTime() + period.end)) return period;
  throw new BadInput(`${JSON.stringify(typed)} is not a date. Try today, week, 7d, 12h or 2027-01-02.`);
}

function relativePeriod(text: string, now: number): Period | undefined {
  const day = (ago: number) => ({ start: startOfDay(now, -ago), end: startOfDay(now, 1 - ago) });
  const today = new Date(now);
  if (text === "today" || text === "yesterday") return day(text === "today" ? 0 : 1);
  const calendar = /^(this|last|previous)[ _-]?(week|month|year)$/.exec(text);
  if (calendar) {
    const startOf = CALENDAR[calendar[2] as keyof typeof CALENDAR];
    if (calendar[1] === "this") return { start: startOf(now), end: day(0).end };
    return { start: startOf(now, -1), end: startOf(now) };
  }
  const weekday = indexOfName(WEEKDAYS, text.replace(/^last /, ""));
  if (weekday >= 0) return day((today.getDay() + 7 - weekday) % 7 || (text.startsWith("last ") ? 7 : 0));

  const [, amount, name = ""] = /^(?:last |past |an? )?(\d+)? ?([a-z]+)(?: ago)?$/.exec(text) ?? [];
  if (amount && name === "m") {
    throw new BadInput(`${text} could be minutes or months. Write ${amount}min or ${amount}mo.`);
  }
  const unit = UNITS.find(([pattern]) => pattern.test(name))?.[1];
  if (!unit) return undefined;
  const ms = Number(amount ?? 1) * unit;
  return unit < DAY ? { start: now - ms, end: now - ms } : day(ms / DAY);
}

function calendarPeriod(text: string, now: number): Period | undefined {
  if (/^\d{4}-\d\d-\d\d[t ]\d\d:\d\d(:[\d.]+)?(z|[+-]\d\d:?\d\d)?$/.test(text)) {
    const start = Date.parse(text.toUpperCase().replace(" ", "T"));
    return dated(...text.split(/\D/, 3).map(Number)) && { start, end: start };
  }
  const yearFirst = /^(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?$|^(\d{4})(\d\d)(\d\d)$/.exec(text);
  if (yearFirst) return dated(...yearFirst.slice(1).filter(Boolean).map(Number));
  const latest = (year: string | undefined, month: number, day?: number) => {
    const thisYear = new Date(now).getFullYear(), period = dated(Number(year ?? thisYear), month, day);
    return year === undefined && (period?.start ?? 0) > now ? dated(thisYear - 1, month, day) : period;
  };
  const [, first, second, year] = /^(\d\d?)[-/.](\d\d?)(?:[-/.](\d{4})?)?$/.exec(text) ?? [];
  if (first) {
    const [a, b] = [latest(year, +first, +second), latest(year, +second, +first)];
    if (!a || !b || a.start === b.start) return a ?? b;
    const [one, other] = [a, b].map(({ start }) => localTime(start).slice(0, 10));
    throw new BadInput(`${text} could have the month or the day first. Write ${one} or ${other}.`);
  }
  const named = /^(?:(\d\d?)(?:st|nd|rd|th|\.)? ?)?([a-z]+)\.?(?: (\d\d?)(?:st|nd|rd|th)?)?(?: (\d{4}))?$/.exec(text);
  const month = indexOfName(MONTHS, named?.[2] ?? "") + 1, day = named?.[1] ?? named?.[3];
  return month > 0 ? latest(named![4], month, day === undefined ? undefined : Number(day)) : undefined;
}

function indexOfName(names: string[], typed: string): number {
  return typed.length < 3 ? -1 : names.findIndex((name) => name.startsWith(typed));
}

/** A year, a month or a day; undefined for one that the calendar does not have. */
function dated(...[year, month, day]: (number | undefined)[]): Period | undefined {
  const start = new Date(year!, (month ?? 1) - 1, day ?? 1);
  if (start.getMonth() !== (month ?? 1) - 1) return undefined;
  const end = day ? startOfDay(start.getTime(), 1) : new Date(year!, month ?? 12).getTime();
  return { start: start.getTime(), end };
}
