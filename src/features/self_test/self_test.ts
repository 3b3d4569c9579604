import { basename } from "node:path";
import { AGENTS } from "../../agents/mod.ts";
import { messageOf } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { mask } from "../../base/mask.ts";
import { type Build, selfCommand, thisBuild } from "../../base/self.ts";
import { excerpt } from "../../base/text.ts";
import { VERSION } from "../../base/version.ts";
import { SYSTEM_NAME } from "../../platform/system_name.ts";
import type { Context } from "../../projects/context.ts";
import { installRecordOf, launcherOf } from "../setup/installation.ts";
import { isWatching, watcherReport } from "../setup/watcher_control.ts";
import { OWN_CHECKS } from "./own_installation.ts";
import { ScratchHome } from "./scratch_home.ts";
import { Steps } from "./steps.ts";

const LONGEST_ERROR = 400;
const FILE_SCHEME = /file:\/\/(\/(?=[a-z]:))?/gi;
/** An absolute path, or one below `~`. Each name but the last may hold spaces. */
const PATH = /(?<![\w>:/\\])(~|[a-z]:)?([\\/][^\\/:<>"\n]*(?=[\\/]))*[\\/][^\s\\/:'"]+/gi;

export interface StepResult {
  step: string;
  /** `not run`: a step that it builds on has failed. */
  status: "passed" | "failed" | "not run";
  ms: number;
  error: string | null;
}

/** It names no path, user or project, so it can go into a bug report as it is. */
export interface SelfTest {
  ok: boolean;
  version: string;
  system: string;
  system_release: string;
  deno: string;
  build: Build["kind"];
  /** Whether the steps ran the program that the watcher and the hooks use. Otherwise they ran this one. */
  installed: boolean;
  /** The user's own watcher, which no step touches. */
  watcher: { running: boolean; polling: boolean; denied_folders: number };
  steps: StepResult[];
}

/** Each builds on those before it. */
const STEPS: { step: string; method: keyof Steps }[] = [
  { step: "the program runs", method: "programRuns" },
  { step: "a project is tracked", method: "projectIsTracked" },
  { step: "the watcher sees a rename", method: "watcherSeesRename" },
  { step: "the history is relinked", method: "historyIsRelinked" },
  { step: "a hook relinks", method: "hookRelinks" },
  { step: "backup and restore agree", method: "backupAndRestoreAgree" },
  { step: "search finds the session", method: "searchFinds" },
  { step: "the window is served", method: "windowServes" },
];

/** Proves the installation in a scratch home. The user's own history is not read, and none of their files is changed. */
export async function selfTest(context: Context): Promise<SelfTest> {
  const launcher = launcherOf(context);
  const isSetUp = stat(installRecordOf(context)) !== undefined;
  const installed = isSetUp || stat(launcher) !== undefined;
  await using home = new ScratchHome(installed ? [launcher] : selfCommand([]), context.env);
  const steps = await runSteps(home, (text) => withoutPrivateText(context, home, text));
  if (isSetUp) steps.push(...runOwnChecks(context));
  const report = watcherReport(context);
  return {
    ok: steps.every(({ status }) => status === "passed"),
    version: VERSION,
    system: SYSTEM_NAME,
    system_release: Deno.osRelease(),
    deno: Deno.version.deno,
    build: thisBuild().kind,
    installed,
    watcher: {
      running: isWatching(context),
      polling: report?.polling !== undefined,
      denied_folders: report?.denied?.length ?? 0,
    },
    steps,
  };
}

async function runSteps(home: ScratchHome, clean: (text: string) => string): Promise<StepResult[]> {
  const steps = new Steps(home, AGENTS.find(({ sample, hooks }) => sample && hooks)!);
  const results: StepResult[] = [];
  for (const { step, method } of STEPS) {
    if (results.some(({ status }) => status === "failed")) {
      results.push({ step, status: "not run", ms: 0, error: null });
      continue;
    }
    const start = performance.now();
    const error = await steps[method]().then(
      () => null,
      (error) => clean(messageOf(home.interruption.reason ?? error)),
    );
    results.push(resultOf(step, start, error));
  }
  return results;
}

function runOwnChecks(context: Context): StepResult[] {
  return OWN_CHECKS.map(({ step, problem }) => {
    const start = performance.now();
    return resultOf(step, start, problem(context));
  });
}

function resultOf(step: string, start: number, error: string | null): StepResult {
  return { step, status: error === null ? "passed" : "failed", ms: Math.round(performance.now() - start), error };
}

function withoutPrivateText({ home, dataFolder, env }: Context, scratch: ScratchHome, text: string): string {
  const folders = [[scratch.folder, "<scratch>"], [dataFolder, "<data>"], [home, "~"]];
  for (const [folder, name] of folders) text = text.replaceAll(folder, name);
  text = text.replace(FILE_SCHEME, "").replace(PATH, "<path>");
  for (const user of [basename(home), env.USER, env.USERNAME]) {
    if (user) text = text.replace(new RegExp(`(?<!\\w)${RegExp.escape(user)}(?!\\w)`, "gi"), "<user>");
  }
  return excerpt(mask(text), LONGEST_ERROR);
}
