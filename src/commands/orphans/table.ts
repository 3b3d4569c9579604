import { APPLY, type CommandGroup, type Flag, STEPS } from "../../frontends/cli/command.ts";

const SEARCH: Record<string, Flag> = {
  roots: { value: "FOLDER…", help: "Search only these folders for candidates" },
  limit: { value: "N", help: "The most candidates for each history (default 8)" },
};
const STORE: Flag = { value: "NAME", help: "The history, by its store's name (write --store=NAME) or its old path" };
const TO: Flag = { value: "FOLDER", help: "The folder that gets the history" };

export const orphans: CommandGroup = {
  title: "Get lost history back",
  commands: [
    {
      name: "orphans",
      summary: "List history whose folder is gone, and find where it went",
      details: "It changes nothing, and needs no tracking: it also finds what was lost before aht was installed.",
      flags: { match: { help: "Rank the folders that each history may belong to, with reasons" }, ...SEARCH },
      load: async () => (await import("./list.ts")).orphans,
    },
    {
      name: "suggest-matches",
      summary: "Rank the folders that one history may belong to",
      flags: { store: STORE, ...SEARCH },
      load: async () => (await import("./list.ts")).suggestMatches,
    },
    {
      name: "bind",
      summary: "Attach history to a folder",
      details: "History that the folder has already stays. An open session follows when it ends.",
      flags: {
        from: { value: "OLD_PATH", help: "All agents' history at and below this path" },
        store: STORE,
        session: { value: "ID", help: "Only this session" },
        to: TO,
        apply: APPLY,
        steps: STEPS,
      },
      load: async () => (await import("./bind.ts")).bind,
    },
    {
      name: "tidy",
      summary: "Go through orphaned and split histories, one decision at a time",
      details: "On a terminal it asks about each, and nothing is matched without a yes. Elsewhere it lists them. " +
        "--apply alone joins split histories, whose folder is on record, and guesses nothing.",
      flags: {
        show: { value: "KEY", help: "List the sessions of one history, by store name, old path or project id" },
        relink: { value: "UUID", help: "Give a missing project's history to the folder in --to" },
        to: TO,
        "remove-history": { value: "STORE", help: "Move an orphaned history to the Trash" },
        apply: APPLY,
        ...SEARCH,
      },
      load: async () => (await import("./tidy.ts")).tidy,
    },
  ],
};
