import { command } from "../contract/command.ts";
import * as specs from "./specs.ts";

export const undo = {
  title: "Checkpoints and undo",
  commands: [
    command(specs.checkpoint, async () => (await import("./checkpoint.ts")).takeNow, {
      ticket: async () => (await import("./checkpoint.ts")).takeForStart,
      coverage: async () => (await import("./coverage.ts")).showCoverage,
    }),
    command(specs.undo, async () => (await import("./undo.ts")).undoChanges, {
      list: async () => (await import("./list.ts")).listCheckpoints,
    }),
  ],
} as const;
