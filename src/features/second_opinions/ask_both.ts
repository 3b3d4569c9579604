import { basename, dirname, isAbsolute, join, relative } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { outsideAnySession } from "../../projects/agent_environment.ts";
import { BadInput, Refused } from "../../base/errors.ts";
import { discard, lstat, makeFolder } from "../../base/files.ts";
import { lockFile } from "../../base/locks.ts";
import { mask } from "../../base/mask.ts";
import { findProgram, run as runProgram } from "../../base/programs.ts";
import { localStamp } from "../../base/time.ts";
import { realPath } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { readMarker } from "../../projects/markers.ts";
import { keepPrivate } from "../../projects/privacy.ts";
import { privateRootOf } from "../../projects/private_mark.ts";
import { Registry } from "../../projects/registry.ts";
import { openStore, rootsOf } from "../../projects/stores.ts";
import { transact } from "../../projects/transaction.ts";
import { readPages } from "../checkpoint/pages.ts";
import { CheckpointStore, makeLocalFolder, writeRecord } from "../checkpoint/store.ts";
import { requireProject } from "../../projects/roots.ts";
import { record } from "../checkpoint/take.ts";
import { makeEntries, setMode } from "../trees/contents.ts";
import { leftOutNotes } from "../trees/left_out.ts";
import type { Entry } from "../trees/scan.ts";
import { baseOf, discardCopies, type Opinion, opinionsFolder, type Run, stopFile } from "./opinions.ts";
import { type Startable, startableNamed } from "../switching/startable.ts";

export interface Request {
  task: string;
  /** As typed. */
  agents?: readonly string[];
  /** Hears what the user should know while the agents work. */
  tell?(sentence: string): void;
}

/** The documented default of `--agents`. */
const USUAL_PAIR = ["claude", "kimi"];

const LONGEST_ANSWER = 20_000;
const LONGEST_ERROR = 2000;
const LOOK_FOR_STOP_MS = 200;

/** What `askBoth` would do. */
export interface OpinionPlan {
  project: string;
  /** Masked. */
  task: string;
  agents: { agent: string; label: string; runs_commands_unasked: boolean }[];
}

/** Throws if the two agents cannot be asked. */
export async function planOpinion(context: Context, project: string, request: Request): Promise<OpinionPlan> {
  const agents = (await checkedPair(context, project, request)).map(({ agent, launcher }) => ({
    agent: agent.name,
    label: agent.label,
    runs_commands_unasked: launcher.approvesAll === true,
  }));
  return { project, task: mask(request.task), agents };
}

export function unaskedWarning({ label }: { label: string }): string {
  return `${label} runs shell commands without asking.`;
}

async function checkedPair(context: Context, project: string, request: Request): Promise<Startable[]> {
  const { task, agents = USUAL_PAIR } = request;
  if (!context.settings.second_opinion) {
    throw new Refused("Second opinions spend tokens, and are off. aht config --set second_opinion=true allows them.");
  }
  if (task.trim() === "") throw new BadInput("The task is empty.");
  requireProject(context, project);
  const startables = await Promise.all(agents.map((name) => startableNamed(context, name)));
  if (startables.length !== 2 || startables[0].agent === startables[1].agent) {
    throw new BadInput(`Name two different agents, such as ${USUAL_PAIR.join(",")}.`);
  }
  const missing = startables.flatMap(({ missing }) => missing ?? []);
  if (missing.length > 0) throw new Refused(`${missing.join("\n")}\nName two others with --agents.`);
  return startables;
}

/** Has two agents do one task, each in a copy of its own, and gives the opinion's id once both have ended. */
export async function askBoth(context: Context, project: string, request: Request): Promise<string> {
  const { task, tell } = request;
  const startables = await checkedPair(context, project, request);
  await makeLocalFolder(context, opinionsFolder(context));
  const at = context.now();
  const id = claimId(context, at);
  const folder = opinionsFolder(context, id);
  using _lock = lockFile(join(folder, "lock"));
  const runs = startables.map(({ agent: { name, label } }): Run => (
    { agent: name, label, copy: join(name, basename(project)), state: "running" }
  ));
  const opinion: Opinion = { id, at, project, marker: trackedId(context, project), task: mask(task), links: [], runs };
  const save = () => writeRecord(join(folder, "opinion.json"), opinion);
  try {
    if (privateRootOf(project)) {
      await transact(context, { apply: true }, (state) => keepPrivate(state, realPath(folder)));
    }
    const store = new CheckpointStore(join(folder, "base"));
    makeFolder(store.folder);
    const { checkpoint, leftOut } = await record(context, store, project, { cause: "manual" });
    for (const note of leftOutNotes(leftOut, "Not in the copies")) tell?.(note);
    opinion.links = readPages(store, checkpoint.pages).flatMap((entry) => inwardLink(context, project, entry));
    for (const { copy } of runs) await makeCopy(context, opinion, join(folder, copy));
    save();
  } catch (error) {
    discardCopies(folder);
    throw error;
  }
  tell?.(`Second opinion ${id}: ${runs.map(({ label }) => label).join(" and ")} are at work, each in its own copy.`);
  const stop = new AbortController();
  const timer = setInterval(() => lstat(stopFile(context, id)) && stop.abort(), LOOK_FOR_STOP_MS);
  await Promise.all(startables.map(async (startable, i) => {
    if (startable.launcher.approvesAll) tell?.(unaskedWarning(startable.agent));
    const copy = join(folder, runs[i].copy);
    Object.assign(runs[i], await work(context, startable, { project, copy, task, signal: stop.signal }));
    save();
  })).finally(() => clearInterval(timer));
  return id;
}

function claimId(context: Context, at: number): string {
  for (let n = 1;; n++) {
    const id = localStamp(at) + (n === 1 ? "" : `-${n}`);
    try {
      Deno.mkdirSync(opinionsFolder(context, id), { mode: 0o700 });
      return id;
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    }
  }
}

/** A user's copy carries its source's marker until it is decided about, and must not lead to the source. */
function trackedId(context: Context, project: string): string | undefined {
  const id = readMarker(project);
  return id !== undefined && new Registry(context).at(project).includes(id) ? id : undefined;
}

/** A link that names a place in the project by its whole path would lead an agent out of its copy. */
function inwardLink({ platform }: Context, project: string, { name, target }: Entry): Opinion["links"] {
  if (!target || !isAbsolute(target) || !platform.spelling.contains(project, target)) return [];
  return [[name, relative(dirname(join(project, name)), target) || "."]];
}

async function makeCopy(context: Context, opinion: Opinion, copy: string): Promise<void> {
  const { copied, contents } = baseOf(context, opinion);
  const git = join(opinion.project, ".git");
  makeFolder(copy);
  makeEntries(contents, copy, copied, (i) => join(copy, copied[i].name));
  for (const { kind, name, mode } of copied.toReversed()) if (kind === "folder") setMode(join(copy, name), mode!);
  // A worktree's .git is a file that leads to the user's own repository.
  if (!lstat(git)?.isDirectory) return;
  await context.platform.copyFolder(git, join(copy, ".git"));
  // These lead to the user's worktrees.
  discard(join(copy, ".git", "worktrees"));
}

async function work(
  context: Context,
  { agent, launcher }: Startable,
  { project, copy, task, signal }: { project: string; copy: string; task: string; signal: AbortSignal },
): Promise<Partial<Run>> {
  const { editFlags = [], trustFlags } = launcher;
  const began = context.now();
  const remote = await agent.remote?.();
  const isTrusted = () => remote?.trusts?.(openStore(context, agent, rootsOf(context, agent)[0].root), project);
  const [name, ...args] = launcher.command({ do: "headless", prompt: task })!;
  const command = [
    findProgram(name, context.env)!,
    ...editFlags,
    ...trustFlags && isTrusted() ? trustFlags : [],
    ...args,
  ];
  // Without a repository of its own, git would go on to one around the home folder.
  const env = { ...outsideAnySession(context.env), PWD: copy, GIT_CEILING_DIRECTORIES: dirname(copy) };
  const { ok, code, stdout, stderr } = await runProgram(command, { env, cwd: copy, signal });
  const end = (text: string, length: number) =>
    mask(stripVTControlCharacters(text)).trim().slice(-length).toWellFormed();
  const state = signal.aborted ? "stopped" : ok ? "done" : "failed";
  // Claude Code prints why it has failed where its answer would stand.
  const isReason = state === "failed" && stderr.trim() === "" && !stdout.trim().includes("\n");
  const error = end(isReason ? stdout : stderr, LONGEST_ERROR) || `It ended with code ${code}.`;
  return {
    state,
    answer: isReason ? "" : end(stdout, LONGEST_ANSWER),
    error: state === "failed" ? error : undefined,
    seconds: Math.round((context.now() - began) / 1000),
  };
}
