import { basename, dirname, join, relative } from "node:path";
import { checkoutAround } from "../../agents/shared/checkouts.ts";
import { BadInput, Failure } from "../../base/errors.ts";
import { lstat, stat } from "../../base/files.ts";
import { findProgram, mustRun, run } from "../../base/programs.ts";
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

export interface WorktreeWish {
  /** A branch that may exist. Without it, a new one is named like `suggestion`. */
  branch?: string;
  suggestion: string;
  base?: string;
}

/** What a project's entry in the registry holds for this. */
type Remembered = { worktree_base?: string };

/** A tracked worktree beside the repository that a folder is in, and the place in it that matches the folder. */
export async function worktreeFor(
  context: Context,
  folder: string,
  wish: WorktreeWish,
  apply: boolean,
): Promise<{ worktree: Worktree; folder: string }> {
  const checkout = checkoutAround(folder), options = { env: context.env, cwd: checkout };
  if (!checkout) throw new BadInput(`${folder} is not in a git repository, so it cannot have a worktree.`);
  if (!findProgram("git", context.env)) throw new Failure("git is not on the PATH.");
  const main = mainCheckoutOf(checkout) ?? checkout;
  const ask = async (...args: string[]) => {
    const { ok, stdout } = await run(["git", ...args], options);
    return ok ? stdout.trim() : "";
  };
  const exists = async (ref: string) => await ask("rev-parse", "-q", "--verify", "--end-of-options", `${ref}^{commit}`);
  const pathFor = (branch: string) => join(dirname(main), `${basename(main)}-${branch.replaceAll("/", "-")}`);
  if (wish.base !== undefined && (wish.base.startsWith("-") || !await exists(wish.base))) {
    throw new BadInput(`The repository has no branch, tag or commit ${wish.base}.`);
  }

  const remotes = (await ask("remote")).split("\n"), remote = remotes.includes("origin") ? "origin" : remotes[0];
  const hasBranch = async (name: string) =>
    await exists(`refs/heads/${name}`) || exists(`refs/remotes/${remote}/${name}`);
  let branch = wish.branch ?? wish.suggestion;
  if (await ask("check-ref-format", "--branch", branch) !== branch) {
    throw new BadInput(`${branch} cannot name a branch.`);
  }
  for (let n = 2; !wish.branch && (lstat(pathFor(branch)) || await hasBranch(branch)); n++) {
    branch = `${wish.suggestion}-${n}`;
  }
  const present = (await ask("worktree", "list", "--porcelain")).split("\n\n")
    .find((entry) => entry.split("\n").includes(`branch refs/heads/${branch}`))?.match(/^worktree (.*)/)?.[1];
  if (present && !stat(present)) {
    throw new Failure(
      `${branch} is checked out in ${present}, which is gone. If it was moved, run git worktree repair there. ` +
        "If it was deleted, run git worktree prune.",
    );
  }
  if (present && context.platform.spelling.same(present, main)) {
    throw new BadInput(
      `${branch} is checked out in ${main} itself, so it cannot have a worktree. Name another branch.`,
    );
  }
  const worktree: Worktree = { path: present ?? pathFor(branch), branch, base: null, created: !present };
  if (!present && !await hasBranch(branch)) {
    const remembered = (loadState(context).registry.projects.get(readMarker(main) ?? "") as Remembered)?.worktree_base;
    const usual = await ask("symbolic-ref", "-q", "--short", `refs/remotes/${remote}/HEAD`);
    for (const ref of [wish.base, remembered, usual, `${remote}/main`, `${remote}/master`, "HEAD"]) {
      if (!worktree.base && ref && await exists(ref)) worktree.base = ref;
    }
    if (!worktree.base) {
      throw new BadInput("The repository has no commit yet, so a worktree has nothing to start from.");
    }
  }
  const inside = join(worktree.path, relative(checkout, folder));
  if (!apply) return { worktree, folder: inside };
  // With its base as its upstream, a push of the new branch could go there.
  const source = worktree.base ? ["--no-track", "-b", branch, worktree.path, worktree.base] : [worktree.path, branch];
  if (!present) await mustRun(["git", "worktree", "add", ...source], options);

  await transact(context, { apply: true }, (transaction) => {
    if (worktree.created) {
      const irreversible = "The worktree may hold work by now. git worktree remove takes it away.";
      transaction.describe({ kind: "start", title: `Made the worktree ${worktree.path}`, irreversible });
    }
    track(transaction, worktree.path);
    if (wish.base === undefined) return;
    (transaction.registry.projects.get(track(transaction, main).uuid) as Remembered).worktree_base = wish.base;
  });
  return { worktree, folder: stat(inside) ? inside : worktree.path };
}
