import { command } from "../contract/command.ts";
import * as specs from "./specs.ts";

export const guide = {
  title: "The guide",
  commands: [
    command(specs.guide, async () => (await import("./guide.ts")).readGuide, {
      path: async () => (await import("./guide.ts")).writePages,
    }),
  ],
} as const;
