import type { CommandGroup, Flag } from "../../frontends/cli/command.ts";

const AGENT: Flag = { value: "NAME", help: "Only this agent's sessions" };
const FILTERS: Record<string, Flag> = {
  project: { value: "PROJECT", help: "Only in this folder, or the project of this name" },
  agent: AGENT,
  since: { value: "DATE", help: "Only from then on: today, week, 7d, 2027-01-02" },
};
const FILE: Flag = { value: "PATH", help: "Only sessions that changed this file, also before a move" };
const READING: Record<string, Flag> = {
  full: { help: "Whole tool calls and output, and what subagents did" },
  page: { value: "N", help: "Only this page" },
  find: { value: "WORDS", help: "Only the first page that has these words" },
};
const REBUILD: Flag = { help: "Index everything anew" };
const QUIET: Flag = { help: "Show no progress", short: "q" };

export const ledger: CommandGroup = {
  title: "Search and read",
  commands: [
    {
      name: "search",
      summary: "Search every session of every agent, also those that only the archive has",
      operands: ["[WORDS…]"],
      details: 'Finds the sessions that have all the words, whatever their case and accents. "Two words" in quotes ' +
        "must stand in a row, and word* is a prefix. Put -- before words that start with a dash.",
      flags: {
        ...FILTERS,
        file: FILE,
        limit: { value: "N", short: "n", help: "How many sessions (default 20)" },
        update: { help: "Bring the index up to date first, which is the default" },
        "no-update": { help: "Take the index as it is" },
        rebuild: REBUILD,
        quiet: { ...QUIET, help: "Show no progress, and do not offer to resume a hit" },
      },
      load: async () => (await import("./search.ts")).searchCommand,
    },
    {
      name: "sessions",
      summary: "List sessions, the latest first",
      operands: ["[PROJECT…]"],
      details:
        "Takes one project. aht sessions list, aht sessions show SESSION and aht sessions search WORDS work too.",
      flags: {
        ...FILTERS,
        limit: { value: "N", short: "n", help: "How many sessions (default 30 on a terminal, otherwise 500)" },
        file: { ...FILE, help: "With search: only sessions that changed this file" },
        ...Object.fromEntries(
          Object.entries(READING).map(([name, flag]) => [name, { ...flag, help: `With show: as for aht show` }]),
        ),
      },
      load: async () => (await import("./sessions.ts")).sessions,
    },
    {
      name: "show",
      summary: "Read a session",
      operands: ["SESSION"],
      details: "The beginning of the session's id is enough. Keys and passwords are masked.",
      flags: { ...READING, agent: AGENT },
      load: async () => (await import("./show.ts")).show,
    },
    {
      name: "resume-here",
      summary: "Go on with a folder's latest session, in this terminal",
      operands: ["[PATH]"],
      details: "A session that only the archive has is restored first, also with --print.",
      flags: {
        session: { value: "ID", help: "This session instead. The beginning of its id is enough" },
        agent: AGENT,
        "handed-over": { help: "The session that was last handed to another machine" },
        print: { help: "Print the command instead of running it" },
      },
      load: async () => (await import("./resume.ts")).resumeHere,
    },
    {
      name: "sync",
      summary: "Bring the search index up to date now",
      details: "Every search does this by itself. Doing it ahead makes the next one quick.",
      flags: { rebuild: REBUILD, quiet: { ...QUIET, help: "Print nothing but problems" } },
      load: async () => (await import("./sync.ts")).sync,
    },
  ],
};
