import { flag, path, required, text, whole } from "../contract/fields.ts";
import { type FrontendName, spec } from "../contract/spec.ts";

const FOR_PEOPLE: readonly FrontendName[] = ["terminal", "window", "tray"];

export const status = spec({
  name: "status",
  summary: "Show what aht looks after, and what needs you",
  frontends: FOR_PEOPLE,
});

export const doctor = spec({
  name: "doctor",
  summary: "Check every piece, and say how to fix what is wrong",
  flags: {
    selfTest: flag("Try a move, a hook, a backup, a search and the window in a scratch folder"),
    openPrivacy: flag("On macOS, open the pane of the permission that the watcher lacks"),
  },
  frontends: FOR_PEOPLE,
});

export const projects = spec({
  name: "projects",
  summary: "List the tracked folders, most recently used first",
  frontends: FOR_PEOPLE,
});

export const keys = spec({
  name: "keys",
  summary: "Show the names that each agent files a folder under",
  operands: { path: required(path("PATH", "The folder, which need not exist")) },
});

export const encode = spec({
  name: "encode",
  summary: "Print Claude Code's key for a path, exactly as typed",
  operands: { path: required(text("PATH", "The path")) },
});

export const logs = spec({
  name: "logs",
  summary: "Show the end of aht's log",
  flags: {
    lines: whole("N", "How many lines (default 50)", { short: "n" }),
    errors: flag("Only warnings and errors"),
    watcher: flag("Only the watcher's lines"),
  },
  frontends: FOR_PEOPLE,
});

export const version = spec({ name: "version", summary: "Print aht's version", frontends: FOR_PEOPLE });
