import type { ProjectRow } from "../../../../features/overview/projects.ts";
import type { Comparison } from "../../../../features/second_opinions/opinions.ts";
import { aht } from "../api.ts";
import type { Option } from "../parts/basics.tsx";
import { labelOf, shortPath } from "../words.ts";
import { type Action, withForm } from "./action.ts";
import {
  agentField,
  agentsToSwitchTo,
  installedAgents,
  type Named,
  optionalTask,
  requiredTask,
  sessionField,
} from "./fields.ts";
import { folder, loadedChoice, required, shortText, toggle } from "./form.ts";
import { pageAction } from "./page.ts";

/** For another computer's session whose project has no folder here. */
function placeAndResume(named: Named): Action {
  return withForm({
    title: "Restore and Resume",
    icon: "play",
    topic: "restore",
    verb: "Restore",
    about: `It is from ${named.project}. Choose that project's folder on this computer, such as a clone of it.`,
    fields: { path: required(folder("Folder", { hint: "~/code/project" })) },
    course: ({ path }) => ({ run: aht("restore", { path, session: named.session }) }),
    next: () => resumeAction({ ...named, project: null, archived: false, machine: null }),
  });
}

export function resumeAction(named: Named): Action {
  const { agent, session, project, title, archived, machine } = named;
  if (machine && project?.startsWith(`${machine}:`)) return placeAndResume(named);
  const source = machine ? `brought from ${machine}` : "put back from the backup";
  const restoring = archived ? `The session is ${source}. Then ` : "";
  return {
    title: archived ? "Restore and Resume" : "Resume",
    icon: "play",
    topic: "resume-here",
    about: title ?? "Go on with this session.",
    course: () => ({
      says: `${restoring}${labelOf(agent)} opens it in a terminal, in ${shortPath(project ?? "its folder")}.`,
      run: aht("resume-here", { agent, session }),
    }),
  };
}

export function workActions({ real_path: path, is_git, away_remote }: ProjectRow): Action[] {
  const away = away_remote ? `This project is on ${away_remote}, so the files here are not its latest state. ` : "";
  return [
    continueSession(path, away),
    newSession(path, away),
    ...is_git ? [newWorktree(path)] : [],
    switchAgent(path),
    secondOpinion(path),
    compareOpinions(path),
  ];
}

function continueSession(path: string, away: string): Action {
  return withForm({
    title: "Continue",
    icon: "play",
    topic: "resume-here",
    about: "Go on with a session where it stopped.",
    fields: { session: sessionField(path) },
    course: ({ session }) => ({
      says: `${away}The session opens in its agent, in a terminal in ${shortPath(path)}. ` +
        "If only the backup has it, it is restored first.",
      run: aht("resume-here", { path, session }),
    }),
  });
}

function newSession(path: string, away: string): Action {
  return withForm({
    title: "New Session",
    icon: "plus",
    topic: "start",
    about: "Start an agent in this project.",
    verb: "Start",
    fields: { agent: agentField("Agent"), task: optionalTask },
    course: (values) => ({
      says: `${away}${labelOf(values.agent)} starts in ${shortPath(path)}, in a terminal.`,
      run: aht("start", { path, ...values, window: true }),
    }),
  });
}

function newWorktree(path: string): Action {
  return withForm({
    title: "New Worktree",
    icon: "branch",
    topic: "start",
    about: "Start an agent on a branch of its own, in a new folder beside the repository.",
    verb: "Create and Start",
    fields: {
      agent: agentField("Agent"),
      branch: shortText("Branch", { hint: "Named from the task" }),
      base: shortText("Starting from", { hint: "The default branch" }),
      task: optionalTask,
    },
    course: ({ branch, ...values }) => ({
      run: aht("start", { path, ...values, worktree: branch ?? true, window: true }),
    }),
  });
}

const SWITCHING = {
  title: "Switch Agent",
  icon: "swap",
  topic: "switch",
  about: "Go on in another agent, which gets the conversation. The earlier session stays as it is.",
  verb: "Switch",
} as const;

function switchFields(load: (session?: string) => Promise<Option[]>, follows?: string) {
  return {
    to: required(loadedChoice("Go on in", { hint: "No other agent was found", load, follows })),
    summary: toggle("Pass on only a summary, which takes far fewer tokens"),
    new: toggle("Start a new session, also when switching back"),
  };
}

function switchAgent(path: string): Action {
  return withForm({
    ...SWITCHING,
    fields: { session: sessionField(path), ...switchFields((session) => agentsToSwitchTo(path, session), "session") },
    course: (values) => ({ run: aht("switch", { path, ...values }) }),
  });
}

export function switchSession({ agent, session, title }: Pick<Named, "agent" | "session" | "title">): Action {
  return withForm({
    ...SWITCHING,
    subject: title ?? undefined,
    fields: switchFields(async () => (await installedAgents()).filter(([other]) => other !== agent)),
    course: (values) => ({ run: aht("switch", { session, ...values }) }),
  });
}

export function secondOpinion(path: string): Action {
  return withForm({
    title: "Second Opinion",
    icon: "two",
    topic: "second-opinion",
    needs: "second_opinion",
    about: "Give one task to two agents, each in its own copy of the project.",
    verb: "Ask Both",
    isExpected: (data) => (data as Comparison | undefined)?.runs?.some(({ state }) => state === "stopped") ?? false,
    fields: {
      first: agentField("First agent"),
      second: agentField("Second agent", async () => {
        const agents = await installedAgents();
        return [...agents.slice(1), ...agents.slice(0, 1)];
      }),
      task: requiredTask,
    },
    course: ({ first, second, task }) => ({
      run: aht("second-opinion", { path, agents: `${first},${second}`, task }),
    }),
  });
}

function compareOpinions(project: string): Action {
  const about = "See side by side what each agent answered and changed, and take one result.";
  return pageAction({ title: "Compare Opinions", icon: "two", topic: "second-opinion", about }, "opinions", {
    project,
  });
}
