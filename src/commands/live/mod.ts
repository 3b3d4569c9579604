import { command } from "../contract/command.ts";
import * as specs from "./specs.ts";

export const live = {
  title: "Open sessions",
  commands: [
    command(specs.board, async () => (await import("./board.ts")).showBoard, {
      watch: async () => (await import("./board.ts")).watchBoard,
    }),
    command(specs.notices, async () => (await import("./notices.ts")).giveNotices, {
      test: async () => (await import("./notices.ts")).testNotices,
      show: async () => (await import("./notices.ts")).showOneNotice,
    }),
    command(specs.checkup, async () => (await import("./checkup.ts")).checkSessions, {
      close: async () => (await import("./checkup.ts")).closeOne,
      restart: async () => (await import("./checkup.ts")).restartOne,
    }),
  ],
} as const;
