import { command } from "../contract/command.ts";
import * as specs from "./specs.ts";

export const desktop = {
  title: "The desktop",
  commands: [
    command(specs.autostart, async () => (await import("./autostart.ts")).showAutostart, {
      state: async () => (await import("./autostart.ts")).changeAutostart,
    }),
    command(specs.spotlight, async () => (await import("./spotlight.ts")).updateSpotlight),
  ],
} as const;
