import { APPLY, type CommandGroup, type Flag } from "../../frontends/cli/command.ts";

const QUIET: Flag = { help: "Print only problems" };

export const workspace: CommandGroup = {
  title: "Terminal workspace",
  commands: [
    {
      name: "workspace",
      summary: "Save the tabs, splits and sessions of tmux and iTerm2, and bring them back",
      operands: ["[ID]"],
      details: "Without a flag it shows what is open now, or the snapshot ID.",
      flags: {
        save: { help: "Take a snapshot, if something has changed" },
        auto: { help: "Take one only if it is due" },
        list: { help: "List the snapshots, with what opened and closed" },
        limit: { value: "N", help: "With --list: so many besides the pinned ones (default: 20; 0 for all)" },
        restore: { help: "Bring back snapshot ID (default: the last from before the terminal started)" },
        tabs: { value: "N…", help: "With --restore: only these tabs" },
        export: { value: "DIR", help: "Write snapshot ID (default: the last) as Markdown, with the resume commands" },
        recover: { help: "Get snapshots back from the daily copy whose date is ID (default: the last)" },
        apply: APPLY,
        quiet: QUIET,
      },
      load: async () => (await import("./workspace.ts")).workspace,
    },
    {
      name: "goto",
      summary: "Bring a session's tab or pane to the front",
      operands: ["TARGET"],
      details: "TARGET is a folder, a session id or its start, a pid, or a tab's title.",
      load: async () => (await import("./goto.ts")).goto,
    },
    {
      name: "tab-names",
      summary: "Show and steer how Claude Code sessions are named after their tabs",
      details: "A name applies at the session's next prompt.",
      flags: {
        rename: { value: "SESSION", help: "Give this session a name of its own" },
        to: { value: "NAME", help: "With --rename: the name. An empty one follows the tab again" },
        "sync-all": { help: "Have every session follow its tab again" },
        apply: { help: "With --sync-all: do it" },
        refresh: { help: "Take up renames now, and retitle the tabs of renamed sessions" },
        fresh: { help: "Read the tabs anew, as aht always does" },
        quiet: QUIET,
      },
      load: async () => (await import("./tab_names.ts")).tabNames,
    },
    {
      name: "start",
      summary: "Start an agent in a project, or in a new git worktree",
      operands: ["[PATH]", "[BRANCH]"],
      details: "A worktree goes beside the repository, and is tracked. Its branch is named from the task unless given.",
      flags: {
        agent: { value: "NAME", help: "The agent to start" },
        task: { value: "TEXT", help: "Its first prompt" },
        issue: { value: "N", help: "Take the task from this GitHub issue, through gh" },
        worktree: { optionalValue: "BRANCH", help: "Work in a worktree, on BRANCH if one is given" },
        base: { value: "REF", help: "Where new branches start, from now on (default: the remote's default branch)" },
        window: { help: "Open a new tab or window, also on a terminal" },
        print: { help: "Only print the line that starts the agent" },
      },
      load: async () => (await import("./start.ts")).start,
    },
  ],
};
