import type { CommandGroup } from "../../frontends/cli/command.ts";

export const overview: CommandGroup = {
  title: "See how things stand",
  commands: [
    {
      name: "status",
      summary: "Show what aht looks after, and what needs you",
      load: async () => (await import("./status.ts")).status,
    },
    {
      name: "projects",
      summary: "List the tracked folders, most recently used first",
      load: async () => (await import("./projects.ts")).projects,
    },
    {
      name: "keys",
      summary: "Show the names that each agent files a folder under",
      operands: ["PATH"],
      load: async () => (await import("./keys.ts")).keys,
    },
    {
      name: "encode",
      summary: "Print Claude Code's key for a path, exactly as typed",
      operands: ["PATH"],
      load: async () => (await import("./keys.ts")).encode,
    },
    {
      name: "logs",
      summary: "Show the end of aht's log",
      flags: {
        lines: { value: "N", short: "n", help: "How many lines (default 50)" },
        errors: { help: "Only warnings and errors" },
        watcher: { help: "Only the watcher's lines" },
      },
      load: async () => (await import("./logs.ts")).logs,
    },
    {
      name: "version",
      summary: "Print aht's version",
      load: async () => (await import("./version.ts")).version,
    },
  ],
};
