// What a checkpoint does not hold, so that an undo can name what it cannot bring back.
import { dirname, join, posix } from "node:path";
import { attempt } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import { run } from "../../base/programs.ts";
import type { Context } from "../../projects/context.ts";
import { headOf, shortCommit } from "../../projects/git.ts";
import { isWorthNaming, type LeftOut } from "../trees/left_out.ts";
import { withoutGitVariables } from "../trees/tracked.ts";
import { some } from "../trees/warnings.ts";
import type { Checkpoint } from "./store.ts";

const MOST_RECORDED = 1000;

/** The names worth missing, outermost first, and the commit that each repository was at. */
export function recordGaps(project: string, leftOut: readonly LeftOut[]): Pick<Checkpoint, "left_out" | "heads"> {
  const repositories = leftOut.filter(({ reason }) => reason === "git").map(({ name }) => name);
  const others = leftOut.filter(isWorthNaming).map(({ name }) => name);
  others.sort((a, b) => a.split("/").length - b.split("/").length);
  const heads = repositories.map((name) => [name, headOf(join(project, name, ".."))]);
  return { left_out: [...repositories, ...others].slice(0, MOST_RECORDED), heads: Object.fromEntries(heads) };
}

/** What was there, was not recorded, and is gone now. */
export async function goneSince(context: Context, project: string, checkpoint: Checkpoint): Promise<string[]> {
  const { left_out = [], skipped, heads = {} } = checkpoint;
  const gone = [];
  for (const name of new Set([...left_out, ...skipped])) {
    const path = join(project, name);
    const head = Object.hasOwn(heads, name) ? heads[name] : undefined;
    const isAbsent = attempt(() => lstat(path) === undefined);
    if (isAbsent || (head && await hasLost(context, path, head))) gone.push(name);
  }
  return gone;
}

/** Whether a repository lacks a commit that it was at, as one does that was made anew. */
async function hasLost({ env }: Context, gitDir: string, commit: string): Promise<boolean> {
  if (headOf(dirname(gitDir)) === commit) return false;
  const asked = ["git", `--git-dir=${gitDir}`, "cat-file", "-e", commit];
  const { code } = await run(asked, { env: withoutGitVariables(env) });
  return code === 1;
}

export function goneWarning(gone: readonly string[]): string {
  const commits = gone.some((name) => posix.basename(name) === ".git") ? " A .git holds a repository's commits." : "";
  return `Gone, and in no checkpoint: ${some(gone, 20)}.${commits}`;
}

/** A sentence for each repository that is at another commit now. */
export function movedHeads(project: string, { heads = {} }: Checkpoint): string[] {
  return Object.entries(heads).flatMap(([name, before]) => {
    const now = headOf(join(project, name, ".."));
    if (!before || now === before || !attempt(() => lstat(join(project, name)))) return [];
    const today = now ? `at ${shortCommit(now)}` : "without one";
    return `${name} was at commit ${shortCommit(before)}, and stays ${today}: an undo changes no commit or branch.`;
  });
}
