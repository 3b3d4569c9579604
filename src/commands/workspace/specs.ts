import { flag, flagOrText, many, path, required, text, whole } from "../contract/fields.ts";
import { spec, TERMINAL_AND_WINDOW } from "../contract/spec.ts";

const QUIET = flag("Print only problems", { onlyShows: true });

export const workspace = spec({
  name: "workspace",
  summary: "Save the tabs, splits and sessions of tmux and iTerm2, and bring them back",
  details: "Without a flag it shows what is open now, or the snapshot ID.",
  operands: { id: text("ID", "A snapshot's number, or a daily copy's date") },
  flags: {
    save: flag("Take a snapshot, if something has changed"),
    auto: flag("Take one only if it is due"),
    list: flag("List the snapshots, with what opened and closed"),
    limit: whole("N", "With --list: so many besides the pinned ones (default: 20; 0 for all)", { onlyShows: true }),
    restore: flag("Bring back snapshot ID (default: the last from before the terminal started)"),
    tabs: many(text("N", "With --restore: only these tabs")),
    export: path("DIR", "Write snapshot ID (default: the last) as Markdown, with the resume commands"),
    recover: flag("Get snapshots back from the daily copy whose date is ID (default: the last)"),
    quiet: QUIET,
  },
  changes: "on apply",
  goesWith: { tabs: ["restore"] },
  frontends: TERMINAL_AND_WINDOW,
});

export const goto = spec({
  name: "goto",
  summary: "Bring a session's tab or pane to the front",
  details: "TARGET is a folder, a session id or its start, a pid, or a tab's title.",
  operands: { target: required(text("TARGET", "A folder, a session, a pid or a tab's title")) },
  frontends: ["terminal", "window", "tray"],
});

export const tabNames = spec({
  name: "tab-names",
  summary: "Show and steer how Claude Code sessions are named after their tabs",
  details: "A name applies at the session's next prompt. Only --sync-all waits for --apply.",
  flags: {
    rename: text("SESSION", "Give this session a name of its own"),
    to: text("NAME", "With --rename: the name. An empty one follows the tab again"),
    syncAll: flag("Have every session follow its tab again"),
    refresh: flag("Take up renames now, and retitle the tabs of renamed sessions"),
    fresh: flag("Read the tabs anew, as aht always does", { onlyShows: true }),
    quiet: QUIET,
  },
  changes: "either",
  goesWith: { rename: ["to"], to: ["rename"] },
});

export const start = spec({
  name: "start",
  summary: "Start an agent in a project, or in a new git worktree",
  details: "A worktree goes beside the repository, and is tracked. Its branch is named from the task unless given.",
  operands: { path: text("PATH", "The project's folder"), branch: text("BRANCH", "With --worktree: its branch") },
  flags: {
    agent: required(text("NAME", "The agent to start")),
    task: text("TEXT", "Its first prompt"),
    issue: whole("N", "Take the task from this GitHub issue, through gh"),
    worktree: flagOrText("BRANCH", "Work in a worktree, on BRANCH if one is given"),
    base: text("REF", "Where new branches start, from now on (default: the remote's default branch)"),
    window: flag("Open a new tab or window, also on a terminal"),
    print: flag("Only print the line that starts the agent"),
  },
  changes: "at once",
  goesWith: { base: ["worktree"] },
  frontends: TERMINAL_AND_WINDOW,
});
