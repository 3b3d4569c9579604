import { command } from "../contract/command.ts";
import * as specs from "./specs.ts";

export const update = {
  title: "Updates",
  commands: [
    command(specs.update, async () => (await import("./update.ts")).updateAht, {
      check: async () => (await import("./update.ts")).checkForUpdate,
    }),
  ],
} as const;
