import { BadInput } from "../../base/errors.ts";
import { compareText } from "../../base/text.ts";
import { activityOf, type Usage, usageOf } from "../ledger/facts.ts";
import { type Ledger, notesOf } from "../ledger/ledger.ts";
import { type LedgerSession, type SessionFilter, sessionsOf } from "../ledger/sessions.ts";
import { Clock, cutAtMidnight, cutByModel, dayOf, type Run } from "./active_time.ts";
import { costsOf, priceName } from "./cost/cost.ts";
import { PRICE_LIST } from "./cost/listed_rates.ts";
import { byRow } from "./projects.ts";
import { type Group, grouper, type Grouping, isByDate, topOf } from "./report_groups.ts";

export type { Grouping };

export interface ReportQuery extends SessionFilter {
  /** The first moment that does not count. */
  until?: number;
  by: Grouping;
}

export interface Figures {
  /** A subagent counts as part of the session that started it. */
  sessions: number;
  /** Time in which several sessions worked counts once. */
  active_seconds: number;
  /** `input` excludes cached tokens. */
  tokens: { input: number; output: number; cache_read: number; cache_write: number };
  /** The API price in US dollars, without the `unpriced_models`. Null when no call has a price. */
  cost: number | null;
  unpriced_models: string[];
}

export type Row = Group & Figures;

export interface Report {
  by: Grouping;
  /** The first and the last local day with any work. */
  first_day: string | null;
  last_day: string | null;
  rows: Row[];
  totals: Figures;
  /** The package and version that the prices are from. */
  price_list: string;
  notes: string[];
}

class Tally {
  readonly sessions = new Set<string>();
  readonly clock = new Clock();
  private readonly tokens = { input: 0, output: 0, cache_read: 0, cache_write: 0 };
  private readonly unpriced = new Set<string>();
  private cost?: number;

  spend(usage: Usage, cost: number | undefined): void {
    this.tokens.input += usage.input;
    this.tokens.output += usage.output;
    this.tokens.cache_read += usage.cacheRead;
    this.tokens.cache_write += usage.cacheWrite;
    if (cost === undefined) this.unpriced.add(priceName(usage));
    else this.cost = (this.cost ?? 0) + cost;
  }

  figures(): Figures {
    return {
      sessions: this.sessions.size,
      active_seconds: Math.round(this.clock.ms / 1000),
      tokens: this.tokens,
      cost: this.cost === undefined ? null : Math.round(this.cost * 1e6) / 1e6,
      unpriced_models: [...this.unpriced].sort(),
    };
  }
}

export function allTokens({ tokens }: Figures): number {
  return tokens.input + tokens.output + tokens.cache_read + tokens.cache_write;
}

/** Sessions, active time, tokens and cost. What a copy or a fork inherited counts for its original only. */
export async function report(ledger: Ledger, query: ReportQuery): Promise<Report> {
  const { by, since = 0, until = Infinity } = query;
  if (until <= (query.since ?? -Infinity)) throw new BadInput("--until is before --since.");
  const chosen = sessionsOf(ledger, query);
  const sessions = byRow(chosen);
  const counted = new Map(chosen.map((session) => [session.row, countedAs(ledger, session)]));
  const groupOf = grouper(ledger, by);
  const tallies = new Map<Group, Tally>();
  const totals = new Tally();
  let first = Infinity;
  let last = 0;
  /** Counts a session in the totals and in its row, and gives the row. */
  const enter = (row: number, time: number, model = ""): Tally => {
    const group = groupOf(sessions.get(row)!, time, model);
    const tally = tallies.get(group) ?? new Tally();
    tallies.set(group, tally);
    const name = counted.get(row)!;
    tally.sessions.add(name);
    totals.sessions.add(name);
    first = Math.min(first, time);
    last = Math.max(last, time);
    return tally;
  };

  const allUsage = usageOf(ledger, chosen);
  const runs = runsWithin(activityOf(ledger, chosen), since, until);
  for (const { session, start, end, model } of cutForRows(by, runs, allUsage)) {
    enter(session, start, model).clock.add(start, end);
    totals.clock.add(start, end);
  }
  const usages = allUsage.filter(({ time }) => time >= since && time < until);
  const costs = await costsOf(ledger.context, usages);
  usages.forEach((usage, i) => {
    enter(usage.session, usage.time, usage.model).spend(usage, costs[i]);
    totals.spend(usage, costs[i]);
  });
  // Some agents record neither times nor tokens.
  const seen = new Set([...runs, ...usages].map(({ session }) => session));
  for (const { row, began, ended, inheritedUntil } of chosen) {
    if (began >= since && ended < until && !seen.has(row) && !inheritedUntil) enter(row, ended);
  }

  const rows = [...tallies].map(([group, tally]) => ({ ...group, ...tally.figures() })).sort(orderOf(by));
  const [first_day, last_day] = [first, last].map((time) => last > 0 ? dayOf(time) : null);
  return { by, first_day, last_day, rows, totals: totals.figures(), price_list: PRICE_LIST, notes: notesOf(ledger) };
}

/** Cuts the runs so that each piece belongs to one row. */
function cutForRows(by: Grouping, runs: Run[], usages: readonly Usage[]): Run[] {
  if (isByDate(by)) return cutAtMidnight(runs);
  return by === "model" ? cutByModel(runs, usages) : runs;
}

function countedAs(ledger: Ledger, session: LedgerSession): string {
  const { agent, parent, id } = topOf(ledger, session);
  return `${agent} ${parent ?? id}`;
}

function runsWithin(runs: readonly Run[], since: number, until: number): Run[] {
  return runs.filter(({ start, end }) => end >= since && start < until)
    .map(({ session, start, end }) => ({ session, start: Math.max(start, since), end: Math.min(end, until) }));
}

/** Dates in order, sessions and models by cost, and the rest by time. */
function orderOf(by: Grouping): (a: Row, b: Row) => number {
  if (isByDate(by)) return (a, b) => compareText(a.name!, b.name!);
  if (by === "session" || by === "model") return (a, b) => (b.cost ?? 0) - (a.cost ?? 0) || allTokens(b) - allTokens(a);
  return (a, b) => b.active_seconds - a.active_seconds || allTokens(b) - allTokens(a);
}
