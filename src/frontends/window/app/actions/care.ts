import type { ProjectRow } from "../../../../features/overview/projects.ts";
import { aht, dataOf } from "../api.ts";
import { labelOf, shortPath, since } from "../words.ts";
import { type Action, withForm } from "./action.ts";
import { choice, loadedChoice, toggle } from "./form.ts";

export function careActions({ real_path: path, uuid, exists }: ProjectRow): Action[] {
  if (!exists) return [forget(uuid)];
  return [undo(path), backUp(path), restore(path, uuid), rules(path), secrets(path), forget(uuid)];
}

function forget(uuid: string): Action {
  return {
    title: "Forget",
    icon: "forget",
    topic: "forget",
    danger: true,
    about: "Stop tracking this folder. Its files and its history stay.",
    course: () => ({ run: aht("forget", { uuid }) }),
  };
}

function undo(path: string): Action {
  return withForm({
    title: "Undo a Session",
    icon: "undo",
    topic: "undo",
    danger: true,
    about: "Return the files to how they were when a session started. What is replaced is set aside.",
    verb: "Undo",
    fields: {
      checkpoint: loadedChoice("Back to", {
        none: "Before the latest session that changed something",
        async load() {
          const { checkpoints } = await dataOf(aht("undo", { path, list: true }));
          return checkpoints.map(({ id, at, agent }) => {
            const when = `${new Date(at * 1000).toLocaleString()} (${since(at)})`;
            return [id, agent ? `${when} · ${labelOf(agent)}` : when];
          });
        },
      }),
      all: toggle("Also what has changed outside the session"),
      diff: toggle("Show the changed lines"),
    },
    course: (values) => ({ run: aht("undo", { path, ...values }) }),
  });
}

function backUp(project: string): Action {
  return {
    title: "Back Up Now",
    icon: "archive",
    topic: "backup",
    about: "Only what is new is stored.",
    course: () => ({
      says: `Every session in ${shortPath(project)} is added to the backups, which are these so far.`,
      show: aht("backup", { project, list: true }),
      run: aht("backup", { project }),
    }),
  };
}

function restore(path: string, uuid: string): Action {
  return withForm({
    title: "Restore",
    icon: "take",
    topic: "restore",
    about: "Put backed-up sessions back where the agents resume them. It only adds.",
    fields: {
      stamp: loadedChoice("Backup", {
        none: "The latest",
        async load() {
          const { projects } = await dataOf(aht("backup", { uuid, list: true }));
          const snapshots = projects.flatMap(({ snapshots }) => snapshots);
          return snapshots.map(({ stamp, created_at }) => [stamp, created_at?.replace("T", " ") ?? stamp]);
        },
      }),
    },
    course: ({ stamp }) => ({ run: aht("restore", { path, stamp }) }),
  });
}

function rules(path: string): Action {
  return withForm({
    title: "Rules",
    icon: "text",
    topic: "rules",
    about: "Which instruction files each agent follows.",
    verb: "Unify",
    fields: {
      prefer: choice("Make AGENTS.md the one set", "No, only show", [
        ["both", "Yes, and keep all rules where files differ"],
        ["agents", "Yes, and keep only AGENTS.md's where files differ"],
      ]),
    },
    course: ({ prefer }) =>
      prefer ? { run: aht("rules", { path, unify: true, prefer }) } : { show: aht("rules", { path }) },
  });
}

function secrets(path: string): Action {
  const list = aht("secrets", { path });
  return withForm({
    title: "Secrets",
    icon: "key",
    topic: "secrets",
    danger: true,
    about: "Keys and passwords in this project's history. Revoke what you find: the model has seen it.",
    verb: "Remove",
    fields: {
      redact: loadedChoice("Remove from all history", {
        none: "None",
        load: async () => (await dataOf(list)).secrets.map(({ fingerprint, masked }) => [fingerprint, masked]),
      }),
      everywhere: toggle("Also from the backups"),
    },
    course: (values) => values.redact ? { run: aht("secrets", values) } : { show: list },
  });
}
