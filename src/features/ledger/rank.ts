import { DAY } from "../../base/time.ts";
import { amongSessions } from "./facts.ts";
import type { Ledger } from "./ledger.ts";
import { type Tier, TIERS } from "./roles.ts";
import { type LedgerSession, sessionAt } from "./sessions.ts";
import { matchExpression, type Term } from "./words.ts";

/** A session's best passage. */
export interface Match {
  session: LedgerSession;
  /** The terms as they were found, which is what to highlight. */
  terms: Term[];
  tier: Tier;
  file: string;
  /** The file's, as JSON. */
  bookmark: string | null;
  first: number;
  last: number;
  time: number;
}

export interface Scope {
  /** Without it, all sessions. */
  sessions?: readonly LedgerSession[];
  since: number;
  limit: number;
}

/** Among so many passages bm25 tells little and takes long, and the latest come first. */
const EVERYWHERE: Record<Tier, number> = { talk: 4000, tools: 1000 };
/** They are then looked for among this many of the latest passages, and among eight times as many each further time. */
const LATEST = 1000;

/**
 * The best sessions that have all the terms. First come those that have them in the conversation, in a row and then
 * close together; then the same in tools; then those that have them anywhere. Most queries never get to the later steps.
 */
export function bestMatches(ledger: Ledger, terms: Term[], { sessions, since, limit }: Scope): Match[] {
  const { database } = ledger, found = new Map<number, Match>(), now = ledger.context.now();
  const unfound = () => `session NOT IN (${[...found.keys()].join()})`;
  const take = (tier: Tier, terms: Term[], match: string, score: string, among: string, from: number) => {
    const rows = database.all<Omit<Match, "session" | "terms"> & { session: number }>(
      `SELECT best.session, tier, files.name AS file, bookmark, first, last, time FROM (
        SELECT passages.*, min(${score}) AS score FROM ${tier} CROSS JOIN passages ON passages.id = ${tier}.rowid
        WHERE ${tier} MATCH ? AND time >= ? AND ${among} AND ${unfound()} GROUP BY session ORDER BY score LIMIT ?
      ) best JOIN files ON files.id = best.file ORDER BY score`,
      match,
      from,
      BigInt(limit - found.size),
    );
    for (const row of rows) {
      const session = sessionAt(ledger, row.session);
      if (session) found.set(row.session, { ...row, session, terms });
    }
  };
  const step = (tier: Tier, terms: Term[], operator: "AND" | "OR", among: string) => {
    if (found.size >= limit) return;
    const match = matchExpression(terms, operator);
    if (!database.one(`SELECT 1 FROM ${tier} WHERE ${tier} MATCH ? LIMIT 1 OFFSET ${EVERYWHERE[tier]}`, match)) {
      // bm25 is negative, and a passage of today weighs half as much again as one of long ago.
      return take(tier, terms, match, `rank * (1 + 0.5 / (1 + max(0, ${now} - time) / ${30 * DAY}.0))`, among, since);
    }
    for (let count = LATEST, from = Infinity; from > since && found.size < limit; count *= 8) {
      const [oldest = 0] = database.column<number>(
        `SELECT time FROM passages ORDER BY time DESC LIMIT 1 OFFSET ${count}`,
      );
      from = Math.max(since, oldest);
      // Later passages tend to have higher ids, so this spares most of the index.
      const [first] = database.column<number>("SELECT ifnull(min(+id), 0) FROM passages WHERE time >= ?", from);
      take(tier, terms, match, "-time", `${among} AND ${tier}.rowid >= ${first}`, from);
    }
  };
  const chosen = amongSessions("session", sessions), several = terms.length > 1;
  const inARow = { words: terms.flatMap(({ words }) => words), prefix: terms.at(-1)!.prefix };
  for (const tier of TIERS) {
    if (several) step(tier, [inARow], "AND", chosen);
    step(tier, terms, "AND", chosen);
  }
  if (several && found.size < limit) {
    const having = sessionsHaving(ledger, terms, since, `${chosen} AND ${unfound()}`);
    if (having) { for (const tier of TIERS) step(tier, terms, "OR", having); }
  }
  return [...found.values()];
}

/** The condition for those sessions that have each term somewhere, or undefined if there are none. */
function sessionsHaving({ database }: Ledger, terms: Term[], since: number, among: string): string | undefined {
  const length = ({ words }: Term) => words.join(" ").length;
  // A longer term tends to be rarer, and so to end the search sooner.
  for (const term of terms.toSorted((a, b) => length(b) - length(a))) {
    const selects = TIERS.map((tier) =>
      `SELECT DISTINCT session FROM ${tier} CROSS JOIN passages ON passages.id = ${tier}.rowid
       WHERE ${tier} MATCH ?1 AND time >= ?2 AND ${among}`
    );
    const rows = database.column<number>(selects.join(" UNION "), matchExpression([term]), since);
    if (rows.length === 0) return undefined;
    among = `session IN (${rows.join()})`;
  }
  return among;
}
