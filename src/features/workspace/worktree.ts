import { basename, dirname, join, relative } from "node:path";
import { checkoutAround } from "../../agents/shared/checkouts.ts";
import { BadInput, Failure } from "../../base/errors.ts";
import { lstat, stat } from "../../base/files.ts";
import { failedWith } from "../../base/program_failures.ts";
import { findProgram, run } from "../../base/programs.ts";
import type { Context } from "../../projects/context.ts";
import { mainCheckoutOf } from "../../projects/git.ts";
import { readMarker } from "../../projects/markers.ts";
import { loadState } from "../../projects/state.ts";
import { transact } from "../../projects/transaction.ts";
import { track } from "../tether/track.ts";

export interface Worktree {
  path: string;
  branch: string;
  /** What a new branch starts from; null for one that was there. */
  base: string | null;
  created: boolean;
}

export interface WorktreeRequest {
  /** A branch that may exist. Without it, a new one is named like `suggestion`. */
  branch?: string;
  suggestion: string;
  base?: string;
}

interface Repository {
  context: Context;
  /** The checkout that git is run in. */
  checkout: string;
  /** The checkout that the worktrees belong to. */
  main: string;
  remote: string;
}

/** The field of a project's registry entry that remembers `--base`. */
type RememberedBase = { worktree_base?: string };

/**
 * A worktree beside the repository that a folder is in, and the place in it that matches the folder. With `apply`, it
 * is made if need be, and tracked.
 */
export async function worktreeFor(
  context: Context,
  folder: string,
  request: WorktreeRequest,
  apply: boolean,
): Promise<{ worktree: Worktree; folder: string }> {
  const repository = await repositoryAround(context, folder);
  const worktree = await planWorktree(repository, request);
  const inside = join(worktree.path, relative(repository.checkout, folder));
  if (!apply) return { worktree, folder: inside };
  if (worktree.created) await addWorktree(repository, worktree);
  await trackWorktree(repository, worktree, request.base);
  return { worktree, folder: stat(inside) ? inside : worktree.path };
}

async function repositoryAround(context: Context, folder: string): Promise<Repository> {
  const checkout = checkoutAround(folder);
  if (!checkout) throw new BadInput(`${folder} is not in a git repository, so it cannot have a worktree.`);
  if (!findProgram("git", context.env)) throw new Failure("git is not on the PATH.");
  const remotes = (await git({ context, checkout }, "remote")).split("\n");
  const remote = remotes.includes("origin") ? "origin" : remotes[0];
  return { context, checkout, main: mainCheckoutOf(checkout) ?? checkout, remote };
}

async function planWorktree(repository: Repository, request: WorktreeRequest): Promise<Worktree> {
  const { base } = request;
  if (base !== undefined && (base.startsWith("-") || !await hasCommit(repository, base))) {
    throw new BadInput(`The repository has no branch, tag or commit ${base}.`);
  }
  const branch = await chooseBranch(repository, request);
  const existing = await worktreeOfBranch(repository, branch);
  if (existing) return { path: existing, branch, base: null, created: false };
  const start = await hasBranch(repository, branch) ? null : await chooseBase(repository, base);
  return { path: pathFor(repository, branch), branch, base: start, created: true };
}

/** A suggested name gets a number if its branch or folder is taken. */
async function chooseBranch(repository: Repository, { branch, suggestion }: WorktreeRequest): Promise<string> {
  let name = branch ?? suggestion;
  if (await git(repository, "check-ref-format", "--branch", name) !== name) {
    throw new BadInput(`${name} cannot name a branch.`);
  }
  if (branch) return branch;
  for (let n = 2; lstat(pathFor(repository, name)) || await hasBranch(repository, name); n++) {
    name = `${suggestion}-${n}`;
  }
  return name;
}

/** Throws if the branch is checked out in a place that cannot serve as its worktree. */
async function worktreeOfBranch(repository: Repository, branch: string): Promise<string | undefined> {
  const { context, main } = repository;
  const entries = (await git(repository, "worktree", "list", "--porcelain")).split("\n\n");
  const entry = entries.find((entry) => entry.split("\n").includes(`branch refs/heads/${branch}`));
  const path = entry?.match(/^worktree (.*)/)?.[1];
  if (!path) return undefined;
  if (!stat(path)) {
    throw new Failure(
      `${branch} is checked out in ${path}, which is gone. If it was moved, run git worktree repair there. ` +
        "If it was deleted, run git worktree prune.",
    );
  }
  if (context.platform.spelling.same(path, main)) {
    throw new BadInput(
      `${branch} is checked out in ${main} itself, so it cannot have a worktree. Name another branch.`,
    );
  }
  return path;
}

async function chooseBase(repository: Repository, wanted: string | undefined): Promise<string> {
  const { context, main, remote } = repository;
  const project = loadState(context).registry.projects.get(readMarker(main) ?? "") as RememberedBase | undefined;
  const remoteDefault = await git(repository, "symbolic-ref", "-q", "--short", `refs/remotes/${remote}/HEAD`);
  for (const ref of [wanted, project?.worktree_base, remoteDefault, `${remote}/main`, `${remote}/master`, "HEAD"]) {
    if (ref && await hasCommit(repository, ref)) return ref;
  }
  throw new BadInput("The repository has no commit yet, so a worktree has nothing to start from.");
}

async function addWorktree({ context, checkout }: Repository, { path, branch, base }: Worktree): Promise<void> {
  // With its base as its upstream, a push of the new branch could go there.
  const source = base ? ["--no-track", "-b", branch, path, base] : [path, branch];
  const { ok, stderr } = await run(["git", "worktree", "add", ...source], { env: context.env, cwd: checkout });
  if (ok) return;
  // git keeps the worktree when its post-checkout hook fails.
  const what = stat(join(path, ".git"))
    ? `git has made the worktree ${path} on the branch ${branch}, and then gave an error`
    : "git could not make the worktree";
  throw new Failure(failedWith(what, stderr));
}

function trackWorktree({ context, main }: Repository, { path, created }: Worktree, base?: string): Promise<void> {
  return transact(context, { apply: true }, (transaction) => {
    if (created) {
      const irreversible = "The worktree may hold work by now. git worktree remove takes it away.";
      transaction.describe({ kind: "start", title: `Made the worktree ${path}`, irreversible });
    }
    track(transaction, path);
    if (base === undefined) return;
    const project = transaction.registry.projects.get(track(transaction, main).uuid) as RememberedBase;
    project.worktree_base = base;
  });
}

function pathFor({ main }: Repository, branch: string): string {
  return join(dirname(main), `${basename(main)}-${branch.replaceAll("/", "-")}`);
}

async function hasBranch(repository: Repository, name: string): Promise<boolean> {
  return await hasCommit(repository, `refs/heads/${name}`) ||
    await hasCommit(repository, `refs/remotes/${repository.remote}/${name}`);
}

async function hasCommit(repository: Repository, ref: string): Promise<boolean> {
  return await git(repository, "rev-parse", "-q", "--verify", "--end-of-options", `${ref}^{commit}`) !== "";
}

/** Its output, which is empty if it fails. */
async function git(
  { context, checkout }: Pick<Repository, "context" | "checkout">,
  ...args: string[]
): Promise<string> {
  const { ok, stdout } = await run(["git", ...args], { env: context.env, cwd: checkout });
  return ok ? stdout.trim() : "";
}
