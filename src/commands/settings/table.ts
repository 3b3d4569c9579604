import type { CommandGroup, Flag } from "../../frontends/cli/command.ts";

const NO_RELOAD: Flag = { help: "Accepted for scripts; the watcher takes up changes by itself" };

export const settings: CommandGroup = {
  title: "Settings",
  commands: [
    {
      name: "config",
      summary: "Show or change the settings",
      flags: {
        set: { value: "KEY=VALUE…", help: "Set values: lists as a,b and maps as JSON" },
        unset: { value: "KEY…", help: "Go back to the default for these" },
        reset: { help: "Go back to all defaults; the old file is kept beside the new one" },
        "no-reload": NO_RELOAD,
      },
      load: async () => (await import("./handlers.ts")).config,
    },
    {
      name: "roots",
      summary: "Show or change the folders that are searched for projects",
      flags: {
        add: { value: "FOLDER…", help: "Search these too" },
        remove: { value: "FOLDER…", help: "Stop searching these" },
        "no-reload": NO_RELOAD,
      },
      load: async () => (await import("./handlers.ts")).roots,
    },
    {
      name: "backends",
      summary: "Show the agents that aht knows, or say where their stores are",
      flags: {
        "set-root": { value: "NAME=PATH…", help: "Use this store for an agent; name the agent twice for two stores" },
        "clear-root": { value: "NAME…", help: "Go back to the agent's usual store" },
      },
      load: async () => (await import("./handlers.ts")).backends,
    },
  ],
};
