import { APPLY, type CommandGroup } from "../../frontends/cli/command.ts";

export const live: CommandGroup = {
  title: "Open sessions",
  commands: [
    {
      name: "board",
      summary: "Show every open session, and which ones wait for you",
      flags: {
        local: { help: "Do not ask other machines" },
        watch: { help: "Keep showing it. With --json, print a line for each change" },
      },
      load: async () => (await import("./board.ts")).board,
    },
    {
      name: "notices",
      summary: "Give notice of sessions that wait, have finished or have hit a limit",
      details: "The watcher does this by itself. This command looks once, and also advances night shifts.",
      flags: {
        test: { help: "Try the desktop notice, the phone and the chime" },
        quiet: { help: "Print nothing" },
        show: { help: "For aht itself: show one notice, and wait for a click" },
      },
      load: async () => (await import("./notices.ts")).notices,
    },
    {
      name: "checkup",
      summary: "Find sessions that are open twice, stuck, outside Remote Control or out of date",
      flags: {
        close: { value: "PID", help: "End this session's process" },
        restart: { value: "PID", help: "End it, and resume the session in the same tab" },
        apply: APPLY,
      },
      load: async () => (await import("./checkup.ts")).checkup,
    },
  ],
};
