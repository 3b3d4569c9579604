import { choice, flag, folder, orHere, path, text, whole } from "../contract/fields.ts";
import { spec, TERMINAL_AND_WINDOW } from "../contract/spec.ts";
import { AGENT, FOR_PEOPLE_AND_AGENTS, PROJECT, SESSION } from "../ledger/specs.ts";

const SINCE = text("DATE", "Only from then on: today, 7d, this week, last month, 2027-01-02");
const PATH = text("PATH", "A folder or a project's name. By default the current folder");

export const journal = spec({
  name: "journal",
  summary: "A project's diary: what was asked each day, which files changed, how it ended",
  operands: { path: PATH },
  flags: {
    days: whole("N", "Only the last N days. Default: the latest 14 with work, or all with --write"),
    since: SINCE,
    write: flag("Keep it in .aht/journal/journal.md"),
  },
  changes: "at once",
  exclusive: [["days", "since"]],
  frontends: TERMINAL_AND_WINDOW,
});

export const report = spec({
  name: "report",
  summary: "Sessions, active time, tokens and cost",
  details: "Cost is the API price, not what a subscription costs. The setting model_prices adds or changes prices. " +
    "A pause of more than five minutes is not active time. Areas come from the setting report_areas.",
  flags: {
    by: choice(
      "WHAT",
      ["project", "agent", "area", "model", "session", "day", "week", "month"],
      "A row for each project (the default), agent, area, model, session, day, week or month",
    ),
    since: SINCE,
    until: text("DATE", "Only up to and including then"),
    project: PROJECT,
    agent: AGENT,
    csv: flag("Print the rows for a spreadsheet"),
    statement: flag("Draft a disclosure of AI use, for a paper or a course"),
  },
  frontends: FOR_PEOPLE_AND_AGENTS,
});

export const changes = spec({
  name: "changes",
  summary: "What a session did to files, and which have changed since",
  details: "Takes the project's latest session that edited a file. Changes by shell commands are not on record.",
  operands: { path: PATH },
  flags: {
    session: SESSION,
    agent: AGENT,
    diff: flag("Show the session's edits", { onlyShows: true }),
    againstToday: flag("Show instead how today's files differ from before the session", { onlyShows: true }),
    all: flag("Also files outside the project"),
    revert: text("FILE", "Put this file back as it was before the session, and keep the current one"),
  },
  changes: "on apply",
  goesWith: { apply: ["revert"] },
  frontends: TERMINAL_AND_WINDOW,
});

export const looseEnds = spec({
  name: "loose-ends",
  summary: "Recent projects with uncommitted work, open to-dos or an unanswered question",
  flags: { days: whole("N", "How far back to look (default 30)"), since: SINCE },
  exclusive: [["days", "since"]],
  frontends: TERMINAL_AND_WINDOW,
});

export const limits = spec({
  name: "limits",
  summary: "Sessions that stopped at a usage limit, and when it resets",
  flags: {
    hours: whole("N", "How far back to look (default 12). A limit that still holds always shows"),
    autoContinue: choice(
      "on|off",
      ["on", "off"],
      "Whether Claude Code goes on by itself once a limit resets, which spends tokens",
    ),
  },
  changes: "at once",
  frontends: TERMINAL_AND_WINDOW,
});

export const secrets = spec({
  name: "secrets",
  summary: "Find keys and passwords in history, and remove them",
  details: "PATH narrows the list. A key is always removed from all history. Revoke it too: the model has seen it.",
  operands: { path: text("PATH", "A folder or a project's name. By default all projects") },
  flags: {
    redact: text("FINGERPRINT", "Overwrite this key in every agent's records"),
    everywhere: flag("With --redact: also in the copies that aht keeps, and in the archive"),
  },
  changes: "on apply",
  goesWith: { apply: ["redact"], everywhere: ["redact"] },
  frontends: TERMINAL_AND_WINDOW,
});

export const share = spec({
  name: "share",
  summary: "One session as Markdown or a web page, without keys, addresses, user names and local paths",
  details: "Takes the project's latest session. Read the result before you publish it.",
  operands: { path: PATH },
  flags: {
    session: SESSION,
    agent: AGENT,
    format: choice("FORMAT", ["md", "html"], "md or html. Default: md, or html for --out *.html"),
    tools: flag("Also commands, tool calls and the beginning of their output"),
    out: path("FILE", "Write it to this file", { short: "o" }),
  },
  changes: "at once",
  frontends: TERMINAL_AND_WINDOW,
});

export const rules = spec({
  name: "rules",
  summary: "Which instruction files each agent follows",
  operands: { path: orHere(folder("PATH", "The project's folder")) },
  flags: {
    unify: flag("Make AGENTS.md the one set, and import it for the agents that need that"),
    prefer: text("WHOSE", "When the files differ: agents, both, or an agent such as claude or gemini"),
  },
  changes: "on apply",
  goesWith: { apply: ["unify"], prefer: ["unify"] },
  frontends: TERMINAL_AND_WINDOW,
});
