import { count } from "../../base/text.ts";
import { type KeptEvent, keptEvents, pathToday, type Usage, usageOf } from "../ledger/facts.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { sessionsOf } from "../ledger/sessions.ts";
import { duration } from "./active_time.ts";
import { byRow } from "./projects.ts";
import type { Report, ReportQuery } from "./report.ts";

const MOST_NAMES = 6;

function listed(words: readonly string[]): string {
  return words.length > 1 ? `${words.slice(0, -1).join(", ")} and ${words.at(-1)}` : words.join("");
}

/** A draft disclosure of AI use. It states what the history shows, and leaves in brackets what only the author knows. */
export function statementOf(ledger: Ledger, query: ReportQuery, { first_day, last_day, totals }: Report): string {
  const { since = 0, until = Infinity } = query;
  const isWithin = ({ time }: { time: number | null }) => !time || (time >= since && time < until);
  const sessions = sessionsOf(ledger, query).filter(({ began }) => began < until);
  const rows = byRow(sessions);
  const events = keptEvents(ledger, { kinds: ["context", "edit"], sessions });
  const usage = usageOf(ledger, sessions).filter(isWithin);
  const agents = [...new Set(sessions.map(({ listing }) => listing.source.agent))].map(({ name, label }) => {
    const isOwn = ({ session }: { session: number }) => rows.get(session)!.agent === name;
    return describeAgent(label, events.filter(isOwn), usage.filter(isOwn));
  });
  const edited = events.filter((event) => event.kind === "edit" && isWithin(event))
    .map(({ session, text, time }) => pathToday(ledger, rows.get(session)!, text, time));

  const when = first_day === last_day ? `On ${first_day}` : `Between ${first_day} and ${last_day}`;
  return [
    `${when}, I used the AI coding ${agents.length > 1 ? "agents" : "agent"} ${listed(agents)} for this work,`,
    `in ${count(totals.sessions, "session")} with ${duration(totals.active_seconds)} of active time.`,
    describeEdits(new Set(edited)),
    "Changes made through shell commands are not counted.",
    "[Say what you used AI for, and what you did without it.]",
    "[Say how you checked the results, and who takes responsibility for them.]",
  ].join(" ");
}

function describeAgent(label: string, events: KeptEvent[], usage: Usage[]): string {
  const versions = [...new Set(events.flatMap(({ detail }) => detail.version ?? []))];
  const models = [...new Set(usage.map(({ model }) => model))].filter(Boolean).sort();
  const facts = [
    versions.length > 1 ? `versions ${versions[0]} to ${versions.at(-1)}` : versions[0] && `version ${versions[0]}`,
    models.length > 0 && `${models.length > 1 ? "models" : "model"} ${listed(models)}`,
  ].filter(Boolean);
  return facts.length > 0 ? `${label} (${facts.join("; ")})` : label;
}

function describeEdits(files: ReadonlySet<string>): string {
  if (files.size === 0) return "The records show no direct edits to files.";
  const byExtension = Map.groupBy(files, (path) => /\.\w{1,8}$/.exec(path)?.[0].toLowerCase());
  byExtension.delete(undefined);
  const commonest = [...byExtension].sort(([, a], [, b]) => b.length - a.length).slice(0, MOST_NAMES);
  const types = commonest.map(([extension, paths]) => `${paths.length} ${extension}`).join(", ");
  return `The records show direct edits to ${count(files.size, "file")}${types && ` (${types})`}.`;
}
