// Actions that are about no one tracked project.
import type { Orphan } from "../../../../features/orphans/find.ts";
import { line } from "../api.ts";
import { nameOf, shortPath, since } from "../words.ts";
import { type Action, planned } from "./action.ts";

export const addProject: Action = {
  title: "Add Project",
  icon: "plus",
  command: "tag",
  topic: "window#tracking-a-folder",
  about: "Track a folder, so that its history follows when you move, rename or copy it.",
  fields: [{ name: "path", label: "Folder", kind: "text", hint: "~/code/project", required: true }],
  course: ({ path }) => planned(line("tag", {}, path.trim()), "Track"),
};

export const setUp: Action = {
  title: "Set Up",
  icon: "check",
  command: "setup",
  about: "Track your projects, start the watcher at login, and add the agents' hooks.",
  course: () => planned(line("setup"), "Set Up"),
};

/** For the folder at `path`, or for all. */
export function relink(path?: string, title = "Relink"): Action {
  return {
    title,
    icon: "sync",
    command: "reconcile",
    subject: path && nameOf(path),
    about: "Take the history along to where the folder is now, or give a copy its own.",
    course: () => planned(line("reconcile", { only: path }), path ? title : "Relink"),
  };
}

export function leaveAlone(path: string, isCopy: boolean): Action {
  return {
    title: isCopy ? "Start Fresh" : "Leave It",
    icon: "close",
    command: "reconcile",
    subject: nameOf(path),
    about: "aht does not ask about this again.",
    course: () => ({
      plan: isCopy
        ? `${shortPath(path)} becomes a project of its own, without history.`
        : `The history stays under the old path, and the agents do not offer it in ${shortPath(path)}.`,
      apply: line("reconcile", { only: path, ...isCopy ? { copies: "independent" } : { moves: "decline" } }),
    }),
  };
}

export function attachHistory({ orig_path, candidates }: Orphan): Action {
  return {
    title: "Attach",
    icon: "folder",
    command: "bind",
    subject: nameOf(orig_path),
    about: "Give this history to a folder. What the folder has already stays.",
    fields: [{
      name: "to",
      label: "Folder",
      kind: "text",
      initial: shortPath(candidates[0]?.path ?? ""),
      required: true,
    }],
    course: ({ to }) => planned(line("bind", { from: orig_path, to }), "Attach"),
  };
}

export function trashHistory({ orig_path }: Orphan): Action {
  return {
    title: "Move to Trash",
    icon: "forget",
    command: "tidy",
    topic: "orphans#remove-history",
    subject: nameOf(orig_path),
    danger: true,
    about: "For history that you no longer want.",
    course: () => planned(line("tidy", { "remove-history": orig_path }), "Move to Trash"),
  };
}

export const prune: Action = {
  title: "Forget Gone Folders",
  icon: "forget",
  command: "prune",
  topic: "window#tracking-a-folder",
  about: "Stop tracking folders that are gone. Their history stays.",
  course: () => planned(line("prune"), "Forget"),
};

export const restoreWorkspace: Action = {
  title: "Restore Workspace",
  icon: "terminal",
  command: "workspace",
  about: "Bring back your tabs and splits, each with its session.",
  fields: [{
    name: "id",
    label: "Snapshot",
    options: [["", "The last before the terminal started"]],
    from: {
      words: line("workspace", { list: true }),
      options: ({ snapshots }: { snapshots: { id: string; at: number }[] }) =>
        snapshots.map(({ id, at }) => [`${id}`, since(at / 1000)]),
    },
  }],
  course: ({ id }) => planned(line("workspace", { restore: true }, ...id ? [id] : []), "Restore"),
};

export function restart(pid: number, subject: string): Action {
  return {
    title: "Restart",
    icon: "sync",
    command: "checkup",
    subject,
    about: "End the agent, and resume the session in the same tab.",
    course: () => planned(line("checkup", { restart: pid }), "Restart"),
  };
}

export const checkup: Action = {
  title: "Checkup",
  icon: "pulse",
  command: "checkup",
  about: "Sessions that are open twice, stuck or out of date.",
  course: () => ({ look: line("checkup") }),
};

export const doctor: Action = {
  title: "Check Everything",
  icon: "check",
  command: "doctor",
  about: "Every piece of aht, and how to fix what is wrong.",
  course: () => ({ look: line("doctor") }),
};

export const GENERAL: Action[] = [
  addProject,
  relink(undefined, "Find Moved Folders"),
  {
    title: "Track Every Folder With History",
    icon: "folder",
    command: "adopt",
    topic: "window#tracking-a-folder",
    about: "The home folder, temporary folders and forgotten ones are left out.",
    course: () => planned(line("adopt"), "Track"),
  },
  {
    title: "Back Up Everything",
    icon: "archive",
    command: "backup",
    about: "Only what is new is stored.",
    course: () => ({ plan: "Every session of every agent is added to the backups.", apply: line("backup") }),
  },
  {
    title: "Roll Back",
    icon: "undo",
    command: "rollback",
    topic: "moving#taking-it-back",
    about: "Take back the last thing that aht did.",
    course: () => planned(line("rollback"), "Roll Back"),
  },
  prune,
  restoreWorkspace,
  checkup,
  doctor,
  setUp,
];
