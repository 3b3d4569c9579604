import type { ListedProject } from "../../../../features/archive/listing.ts";
import type { ProjectRow } from "../../../../features/overview/projects.ts";
import { line } from "../api.ts";
import { labelOf, shortPath, since } from "../words.ts";
import { type Action, planned } from "./action.ts";

interface Checkpoint {
  id: string;
  at: number;
  agent: string | null;
}

export function careActions({ real_path: path, uuid, exists }: ProjectRow): Action[] {
  const forget: Action = {
    title: "Forget",
    icon: "forget",
    command: "forget",
    danger: true,
    about: "Stop tracking this folder. Its files and its history stay.",
    course: () => planned(line("forget", { uuid }), "Forget"),
  };
  if (!exists) return [forget];
  return [
    {
      title: "Undo a Session",
      icon: "undo",
      command: "undo",
      danger: true,
      about: "Return the files to how they were when a session started. What is replaced is set aside.",
      fields: [
        {
          name: "checkpoint",
          label: "Back to",
          options: [["", "Before the latest session that changed something"]],
          from: {
            words: line("undo", { list: true }, path),
            options: ({ checkpoints }: { checkpoints: Checkpoint[] }) =>
              checkpoints.map((
                { id, at, agent },
              ) => [
                id,
                `${new Date(at * 1000).toLocaleString()} (${since(at)})${agent ? ` · ${labelOf(agent)}` : ""}`,
              ]),
          },
        },
        { name: "all", label: "Also what has changed outside the session", kind: "switch" },
        { name: "diff", label: "Show the changed lines", kind: "switch" },
      ],
      course: (values) => planned(line("undo", values, path), "Undo"),
    },
    {
      title: "Back Up Now",
      icon: "archive",
      command: "backup",
      about: "Only what is new is stored.",
      course: () => ({
        plan: `Every session in ${shortPath(path)} is added to the backups, which are these so far.`,
        look: line("backup", { list: true, project: path }),
        apply: line("backup", { project: path }),
      }),
    },
    {
      title: "Restore",
      icon: "take",
      command: "restore",
      about: "Put backed-up sessions back where the agents resume them. It only adds.",
      fields: [{
        name: "stamp",
        label: "Backup",
        options: [["", "The latest"]],
        from: {
          words: line("backup", { list: true, uuid }),
          options: ({ projects }: { projects: ListedProject[] }) =>
            projects.flatMap(({ snapshots }) => snapshots)
              .map(({ stamp, created_at }) => [stamp, created_at?.replace("T", " ") ?? stamp]),
        },
      }],
      course: (values) => planned(line("restore", values, path), "Restore"),
    },
    {
      title: "Rules",
      icon: "text",
      command: "rules",
      about: "Which instruction files each agent follows.",
      fields: [{
        name: "prefer",
        label: "Make AGENTS.md the one set",
        options: [
          ["", "No, only show"],
          ["both", "Yes, and keep all rules where files differ"],
          ["agents", "Yes, and keep only AGENTS.md's where files differ"],
        ],
      }],
      course: ({ prefer }) =>
        prefer ? planned(line("rules", { unify: true, prefer }, path), "Unify") : { look: line("rules", {}, path) },
    },
    {
      title: "Secrets",
      icon: "key",
      command: "secrets",
      danger: true,
      about: "Keys and passwords in this project's history. Revoke what you find: the model has seen it.",
      fields: [{
        name: "redact",
        label: "Remove from all history",
        options: [["", "None"]],
        from: {
          words: line("secrets", {}, path),
          options: ({ secrets }: { secrets: { fingerprint: string; masked: string }[] }) =>
            secrets.map(({ fingerprint, masked }) => [fingerprint, masked]),
        },
      }, { name: "everywhere", label: "Also from the backups", kind: "switch" }],
      course: (values) =>
        values.redact ? planned(line("secrets", values), "Remove") : { look: line("secrets", {}, path) },
    },
    forget,
  ];
}
