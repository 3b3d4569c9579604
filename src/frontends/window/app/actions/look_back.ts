import type { ChangedFile } from "../../../../features/insight/changes/changes.ts";
import type { Answer } from "../../protocol.ts";
import { line, withFlag } from "../api.ts";
import { nameOf, shortPath } from "../words.ts";
import { type Action, planned } from "./action.ts";
import { sessionField } from "./fields.ts";

export function shareAction(path: string, session?: string): Action {
  return {
    title: "Share",
    icon: "share",
    command: "share",
    about: "One session without keys, addresses, user names and local paths. Read it before you publish it.",
    fields: [
      ...session ? [] : [sessionField(path)],
      { name: "out", label: "Save as (.html or .md)", kind: "text", initial: `~/${nameOf(path)}-session.html` },
      { name: "tools", label: "With commands and tool calls", kind: "switch" },
    ],
    course: ({ out, ...values }) => ({
      look: line("share", { session, ...values }, path),
      markdown: ({ raw }) => raw,
      plan: out && `This is written to ${out}.`,
      apply: out ? line("share", { session, ...values, out }, path) : undefined,
      verb: "Save",
    }),
  };
}

export function statementAction(flags: { project?: string; since?: string }): Action {
  return {
    title: "AI-Use Statement",
    icon: "text",
    command: "report",
    about: "A draft disclosure for a paper or a course, from the facts on record.",
    course: () => ({
      look: line("report", { ...flags, statement: true }),
      markdown: ({ data }: Answer<{ statement: string | null }>) => data.statement ?? undefined,
    }),
  };
}

export function lookBackActions(path: string): Action[] {
  return [
    {
      title: "What Changed",
      icon: "diff",
      command: "changes",
      about: "The files that a session edited, before and now.",
      fields: [sessionField(path), {
        name: "revert",
        label: "Put a file back",
        options: [["", "None"]],
        from: {
          words: ({ session }) => line("changes", { session }, path),
          options: ({ files }: { files: ChangedFile[] }) => files.map(({ path }) => [path, shortPath(path)]),
        },
      }],
      course: (values) =>
        values.revert
          ? planned(line("changes", values, path), "Put Back")
          : { look: line("changes", { ...values, diff: true }, path) },
    },
    {
      title: "Journal",
      icon: "book",
      command: "journal",
      about: "What was asked each day, which files changed, and how it ended.",
      course() {
        const look = line("journal", {}, path);
        return { look, apply: withFlag(look, "write"), verb: "Write to .aht/journal" };
      },
    },
    statementAction({ project: path }),
    shareAction(path),
  ];
}
