import { APPLY, type CommandGroup, type Flag, STEPS } from "../../frontends/cli/command.ts";

const ROOTS: Flag = { value: "FOLDER…", help: "Search these folders instead of the watch roots" };
const ONLY: Flag = { value: "PATH…", help: "Act only on folders at or below these" };
const TRANSFER = { "dry-run": { help: "Only show what would be done" }, steps: STEPS };

export const tether: CommandGroup = {
  title: "Keep history with its folder",
  commands: [
    {
      name: "mv",
      summary: "Move or rename a folder together with its history",
      operands: ["OLD", "NEW"],
      details:
        "The folder need not be tracked. If NEW is an existing folder, OLD goes into it. Git worktree links are repaired.",
      flags: TRANSFER,
      load: async () => (await import("./transfer.ts")).mv,
    },
    {
      name: "cp",
      summary: "Copy a folder, and give the copy its own copy of the history",
      operands: ["OLD", "NEW"],
      details: "The copied sessions get new ids, so work in one folder never shows in the other.",
      flags: TRANSFER,
      load: async () => (await import("./transfer.ts")).cp,
    },
    {
      name: "adopt",
      summary: "Track every folder that has history",
      details:
        "Each gets a marker, .aht/.project-id, by which it is recognised after a move. The home folder, temporary " +
        "folders and forgotten ones are left out.",
      flags: { apply: APPLY, roots: ROOTS, only: ONLY },
      load: async () => (await import("./tracking.ts")).adopt,
    },
    {
      name: "tag",
      summary: "Track one folder",
      operands: ["PATH"],
      flags: { apply: APPLY },
      load: async () => (await import("./tracking.ts")).tag,
    },
    {
      name: "reconcile",
      summary: "Find tracked folders that were moved or copied, and relink their history",
      details: "It also finishes relinks that waited for an open session. Into a pipe it prints JSON.",
      flags: {
        apply: { help: "Relink and duplicate without asking, also where you declined before" },
        notify: { help: "Act by the policies in the settings, asking where they say so" },
        moves: {
          value: "POLICY",
          choices: ["ask", "apply", "decline", "ignore", "ask-or-follow"],
          help: "Act on moves by this policy",
        },
        copies: {
          value: "POLICY",
          choices: ["ask", "duplicate", "independent", "ignore"],
          help: "Act on copies by this policy",
        },
        news: { value: "POLICY", choices: ["ask", "apply", "ignore"], help: "Act on unknown markers by this policy" },
        "clear-declines": { help: "Forget which moves you have declined" },
        only: ONLY,
        roots: ROOTS,
        steps: STEPS,
      },
      load: async () => (await import("./reconcile.ts")).reconcile,
    },
    {
      name: "operations",
      summary: "List what aht has changed, and when",
      flags: { limit: { value: "N", help: "Show the latest N (default 20)" } },
      load: async () => (await import("./rollback.ts")).operations,
    },
    {
      name: "rollback",
      summary: "Take back an operation (default: the last one)",
      operands: ["[ID]"],
      details:
        "Moved sessions go back with every turn written since, and the move counts as declined. After aht mv the " +
        "folder goes back too. Copied sessions that nobody has continued are set aside; the copied folder stays.",
      flags: { apply: APPLY, steps: STEPS },
      load: async () => (await import("./rollback.ts")).rollback,
    },
    {
      name: "forget",
      summary: "Stop tracking a folder; its history stays",
      operands: ["[PATH]"],
      flags: {
        apply: APPLY,
        uuid: { value: "ID", help: "Choose the project by its id" },
        "remove-marker": { help: "Also remove the folder's marker" },
      },
      load: async () => (await import("./tracking.ts")).forget,
    },
    {
      name: "prune",
      summary: "Stop tracking folders that are gone; their history stays",
      flags: { apply: APPLY },
      load: async () => (await import("./tracking.ts")).prune,
    },
  ],
};
