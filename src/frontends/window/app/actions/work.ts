import type { ProjectRow } from "../../../../features/overview/projects.ts";
import { line } from "../api.ts";
import { labelOf, shortPath } from "../words.ts";
import { type Action, planned } from "./action.ts";
import { agentField, type Named, sessionField, taskField } from "./fields.ts";

export function resumeAction({ agent, session, project, title, archived }: Named): Action {
  return {
    title: archived ? "Restore and Resume" : "Resume",
    icon: "play",
    command: "resume-here",
    topic: "search",
    about: title ?? "Go on with this session.",
    course: () => ({
      plan: `${archived ? "The session is put back from the backup. Then " : ""}${labelOf(agent)} opens it in a ` +
        `terminal, in ${shortPath(project ?? "its folder")}.`,
      apply: line("resume-here", { agent, session }),
    }),
  };
}

export function workActions({ real_path: path, is_git }: ProjectRow): Action[] {
  const where = shortPath(path), second = agentField("second", "Second agent");
  const worktree: Action = {
    title: "New Worktree",
    icon: "branch",
    command: "start",
    about: "Start an agent on a branch of its own, in a new folder beside the repository.",
    fields: [
      agentField("agent", "Agent"),
      { name: "branch", label: "Branch", kind: "text", hint: "Named from the task" },
      { name: "base", label: "Starting from", kind: "text", hint: "The default branch" },
      taskField(),
    ],
    course: ({ branch, ...values }) => ({
      plan: `A git worktree of ${where} is made on ${branch || "a new branch"} and tracked. ` +
        `${labelOf(values.agent)} starts there, in a terminal.`,
      apply: line("start", { ...values, worktree: true, window: true }, path, ...branch ? [branch] : []),
      verb: "Create and Start",
    }),
  };
  return [
    {
      title: "Continue",
      icon: "play",
      command: "resume-here",
      topic: "search",
      about: "Go on with a session where it stopped.",
      fields: [sessionField(path)],
      course: (values) => ({
        plan:
          `The session opens in its agent, in a terminal in ${where}. If only the backup has it, it is restored first.`,
        apply: line("resume-here", values, path),
      }),
    },
    {
      title: "New Session",
      icon: "plus",
      command: "start",
      about: "Start an agent in this project.",
      fields: [agentField("agent", "Agent"), taskField()],
      course: (values) => ({
        plan: `${labelOf(values.agent)} starts in ${where}, in a terminal.`,
        apply: line("start", { ...values, window: true }, path),
        verb: "Start",
      }),
    },
    ...is_git ? [worktree] : [],
    {
      title: "Switch Agent",
      icon: "swap",
      command: "switch",
      about: "Go on in another agent, which gets a summary. The earlier session stays as it is.",
      fields: [agentField("to", "Go on in"), sessionField(path)],
      course: (values) => planned(line("switch", values, path), "Switch"),
    },
    {
      title: "Second Opinion",
      icon: "two",
      command: "second-opinion",
      needs: "second_opinion",
      about: "Give one task to two agents, each in its own copy of the project.",
      fields: [
        agentField("first", "First agent"),
        { ...second, load: async () => (await second.load!()).reverse() },
        taskField(true),
      ],
      course: ({ first, second, task }) => ({
        plan: `${labelOf(first)} and ${labelOf(second)} each work on a copy of ${where}, which spends tokens. ` +
          "An agent that cannot ask for permission there runs shell commands unasked. " +
          "The project changes only when you take a result, under Compare Opinions.",
        apply: line("second-opinion", { agents: `${first},${second}`, task }, path),
        verb: "Ask Both",
      }),
    },
    {
      title: "Compare Opinions",
      icon: "two",
      command: "second-opinion",
      about: "See what each agent answered and changed, and take one result.",
      fields: [{
        name: "id",
        label: "Task",
        hint: "No second opinion was asked yet",
        required: true,
        from: {
          words: line("second-opinion", { list: true }, path),
          options: ({ opinions }: { opinions: { id: string; task: string }[] }) =>
            opinions.map(({ id, task }) => [id, task]),
        },
      }, agentField("from", "Take the changes of", "Neither")],
      course: ({ id, from }) =>
        from
          ? planned(line("second-opinion", { take: id, from }), "Take Changes")
          : { look: line("second-opinion", { show: id, diff: true }) },
    },
  ];
}
