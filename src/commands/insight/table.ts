import { APPLY, type CommandGroup, type Flag } from "../../frontends/cli/command.ts";

const AGENT: Flag = { value: "NAME", help: "Only this agent's sessions" };
const SESSION: Flag = { value: "ID", help: "This session instead. The beginning of its id is enough" };
const SINCE: Flag = { value: "DATE", help: "Only from then on: today, 7d, this week, last month, 2027-01-02" };

export const insight: CommandGroup = {
  title: "Look back",
  commands: [
    {
      name: "journal",
      summary: "A project's diary: what was asked each day, which files changed, how it ended",
      operands: ["[PATH]"],
      flags: {
        days: { value: "N", help: "Only the last N days. Default: the latest 14 with work, or all with --write" },
        since: SINCE,
        write: { help: "Keep it in .aht/journal/journal.md" },
      },
      load: async () => (await import("./journal.ts")).journalCommand,
    },
    {
      name: "report",
      summary: "Sessions, active time, tokens and cost",
      details:
        "Cost is the API price, not what a subscription costs. The setting model_prices adds or changes prices. " +
        "A pause of more than five minutes is not active time. Areas come from the setting report_areas.",
      flags: {
        by: {
          value: "WHAT",
          choices: ["project", "agent", "area", "model", "session", "day", "week", "month"],
          help: "A row for each project (the default), agent, area, model, session, day, week or month",
        },
        since: SINCE,
        until: { value: "DATE", help: "Only up to and including then" },
        project: { value: "PROJECT", help: "Only in this folder, or the project of this name" },
        agent: AGENT,
        csv: { help: "Print the rows for a spreadsheet" },
        statement: { help: "Draft a disclosure of AI use, for a paper or a course" },
      },
      load: async () => (await import("./report.ts")).reportCommand,
    },
    {
      name: "changes",
      summary: "What a session did to files, and which have changed since",
      operands: ["[PATH]"],
      details: "Takes the project's latest session that edited a file. Changes by shell commands are not on record.",
      flags: {
        session: SESSION,
        agent: AGENT,
        diff: { help: "Show the session's edits" },
        "against-today": { help: "Show instead how today's files differ from before the session" },
        all: { help: "Also files outside the project" },
        revert: { value: "FILE", help: "Put this file back as it was before the session, and keep the current one" },
        apply: APPLY,
      },
      load: async () => (await import("./changes.ts")).changes,
    },
    {
      name: "loose-ends",
      summary: "Recent projects with uncommitted work, open to-dos or an unanswered question",
      flags: { days: { value: "N", help: "How far back to look (default 30)" }, since: SINCE },
      load: async () => (await import("./loose_ends.ts")).looseEndsCommand,
    },
    {
      name: "limits",
      summary: "Sessions that stopped at a usage limit, and when it resets",
      flags: {
        hours: { value: "N", help: "How far back to look (default 12). A limit that still holds always shows" },
        "auto-continue": {
          value: "on|off",
          choices: ["on", "off"],
          help: "Whether Claude Code goes on by itself once a limit resets, which spends tokens",
        },
      },
      load: async () => (await import("./limits.ts")).limits,
    },
    {
      name: "secrets",
      summary: "Find keys and passwords in history, and remove them",
      operands: ["[PATH]"],
      details: "PATH narrows the list. A key is always removed from all history. Revoke it too: the model has seen it.",
      flags: {
        redact: { value: "FINGERPRINT", help: "Overwrite this key in every agent's records" },
        everywhere: { help: "With --redact: also in the copies that aht keeps, and in the archive" },
        apply: APPLY,
      },
      load: async () => (await import("./secrets.ts")).secrets,
    },
    {
      name: "share",
      summary: "One session as Markdown or a web page, without keys, addresses, user names and local paths",
      operands: ["[PATH]"],
      details: "Takes the project's latest session. Read the result before you publish it.",
      flags: {
        session: SESSION,
        agent: AGENT,
        format: { value: "FORMAT", choices: ["md", "html"], help: "md or html. Default: md, or html for --out *.html" },
        tools: { help: "Also commands, tool calls and the beginning of their output" },
        out: { value: "FILE", short: "o", help: "Write it to this file" },
      },
      load: async () => (await import("./share.ts")).share,
    },
    {
      name: "rules",
      summary: "Which instruction files each agent follows",
      operands: ["[PATH]"],
      flags: {
        unify: { help: "Make AGENTS.md the one set, and import it for the agents that need that" },
        prefer: { value: "WHOSE", help: "When the files differ: agents, both, or an agent such as claude or gemini" },
        apply: APPLY,
      },
      load: async () => (await import("./rules.ts")).rules,
    },
  ],
};
