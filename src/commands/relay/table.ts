import { APPLY, type CommandGroup, type Flag } from "../../frontends/cli/command.ts";

const DIFF: Flag = { help: "Show the changed lines too" };

export const relay: CommandGroup = {
  title: "Undo, and switch agents",
  commands: [
    {
      name: "checkpoint",
      summary: "Record a project's files now, so that aht undo can return to them",
      operands: ["[PATH]"],
      details: "This happens by itself when an agent's session starts. An unchanged file takes no room.",
      flags: {
        coverage: { help: "List the projects that are too large for checkpoints, with their biggest folders" },
        max: { value: "N", help: "With --coverage: try this limit in place of checkpoint_max_files" },
        top: { value: "N", help: "With --coverage: how many projects (default 15)" },
        session: { value: "ID", help: "The session that it is the start of" },
        agent: { value: "NAME", help: "That session's agent" },
        started: {
          value: "MS",
          help: "For hooks: when the session started. The checkpoint is taken only if they are on",
        },
        ticket: { value: "N", help: "For hooks: the start that waits for it" },
        start: { value: "KIND", help: "For hooks: new or resume" },
        quiet: { help: "Print nothing but problems", short: "q" },
      },
      load: async () => (await import("./checkpoint.ts")).checkpoint,
    },
    {
      name: "undo",
      summary: "Take back what the latest session changed in a project's files",
      operands: ["[PATH]"],
      details: "A path inside the project limits it to that part. What is replaced is set aside, and aht rollback " +
        "brings it back. .git and excluded folders are not touched.",
      flags: {
        apply: APPLY,
        list: { help: "List the checkpoints" },
        checkpoint: { value: "ID", help: "Return everything to this checkpoint" },
        session: { value: "ID", help: "This session, in place of the latest. The beginning of its id is enough" },
        all: { help: "Also take back what has changed outside the session" },
        diff: DIFF,
      },
      load: async () => (await import("./undo.ts")).undo,
    },
    {
      name: "switch",
      summary: "Go on with a folder's latest session in another agent",
      operands: ["[PATH]"],
      details:
        "Writes a summary to .aht/handover, takes a checkpoint, and starts the agent in a terminal of its own, " +
        "with the permissions that you have given it. The earlier session stays as it is.",
      flags: {
        apply: APPLY,
        to: { value: "AGENT", help: "The agent that goes on: claude, codex, gemini, kimi, ..." },
        session: { value: "ID", help: "This session, in place of the latest. The beginning of its id is enough" },
        "no-window": { help: "Print the command that starts the agent, and open no terminal" },
        "at-limit": { help: "For the watcher: with limit_switch on, offer a switch for sessions that a limit stopped" },
      },
      load: async () => (await import("./switch.ts")).switchCommand,
    },
    {
      name: "second-opinion",
      summary: "Give one task to two agents, each in its own copy, and take the better result",
      operands: ["[PATH]"],
      details: "It spends tokens, so it needs the setting second_opinion. Only --take changes the project.",
      flags: {
        task: { value: "TEXT", help: "Start both agents on this, and wait for them" },
        agents: { value: "A,B", help: "The two agents (default claude,kimi)" },
        list: { help: "List the second opinions" },
        show: { value: "ID", help: "Compare the answers and the changes" },
        diff: DIFF,
        take: { value: "ID", help: "Bring one agent's changes into the project" },
        from: { value: "AGENT", help: "With --take: whose" },
        apply: { help: "With --take: do it. Without this, only show what would be done" },
        discard: { value: "ID", help: "Delete the copies" },
      },
      load: async () => (await import("./second_opinion.ts")).secondOpinion,
    },
  ],
};
