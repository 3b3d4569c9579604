import type { CommandGroup } from "../../frontends/cli/command.ts";

export const update: CommandGroup = {
  title: "Updates",
  commands: [
    {
      name: "update",
      summary: "Replace aht by its latest release, and restart the watcher",
      details: "aht never looks for updates by itself. What a package manager has installed is left to that manager.",
      flags: {
        check: { help: "Only say whether there is a newer release" },
        from: { value: "ADDRESS", help: "The folder of a release or its mirror, in place of the built-in address" },
      },
      load: async () => (await import("./update.ts")).updateAht,
    },
  ],
};
