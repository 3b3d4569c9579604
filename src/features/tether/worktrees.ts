import { basename, dirname, join, resolve } from "node:path";
import { attempt } from "../../base/errors.ts";
import { lstat, readText, stat, writeAtomic } from "../../base/files.ts";
import { PathMap, type PathPair } from "../../base/path_map.ts";
import { failedWith } from "../../base/program_failures.ts";
import { mustRun, run } from "../../base/programs.ts";
import { mainCheckoutOf, worktreesOf } from "../../projects/git.ts";
import { walkFolders } from "../../projects/roots.ts";
import type { Transaction } from "../../projects/transaction.ts";

/** Mends git's links between main checkouts and their worktrees, after folders that hold either have moved. */
export async function repairWorktrees(transaction: Transaction, moves: readonly PathPair[]): Promise<void> {
  const { context } = transaction;
  const paths = new PathMap([...moves.flatMap(goneAncestors), ...moves], context.platform.spelling);
  const mains = new Set<string>();
  for (const [folder, entries] of walkFolders(context, moves.map(({ to }) => to))) {
    if (entries.some(({ name }) => name === ".git")) mains.add(mainToday(folder, paths));
  }
  for (const main of mains) {
    const broken = worktreesOf(main).flatMap((recorded) => brokenWorktree(main, recorded, paths) ?? []);
    if (broken.length === 0) continue;
    const options = { env: context.env, cwd: main, timeoutMs: 30_000 };
    const { ok, stderr } = await run(["git", "worktree", "repair", ...broken], options);
    if (!ok) transaction.note(failedWith(`Run git worktree repair in ${main}. It failed when aht tried`, stderr));
  }
}

/** A copied worktree would share its branch and index with the original. This gives each a record of its own. */
export async function separateWorktrees(transaction: Transaction, { from, to }: PathPair): Promise<void> {
  const { context } = transaction;
  const { spelling } = context.platform;
  const inside = worktreesOf(from).filter((path) => spelling.contains(from, path));
  for (const original of [from, ...inside].filter(mainCheckoutOf)) {
    const copy = spelling.rebase(original, from, to);
    const record = resolve(original, readText(join(original, ".git"))!.replace(/^gitdir: /, "").trim());
    if (!lstat(record) || !lstat(join(copy, ".git"))?.isFile) continue;
    if (spelling.contains(from, record)) {
      link(copy, spelling.rebase(record, from, to));
      continue;
    }
    let own = `${record}-copy`;
    for (let n = 2; lstat(own); n++) own = `${record}-copy${n}`;
    await context.platform.copyFolder(record, own);
    link(copy, own);
    await mustRun(["git", `--git-dir=${own}`, "update-ref", "--no-deref", "HEAD", "HEAD"], { env: context.env });
    transaction.note(`${copy} is a worktree of its own, on no branch yet. git switch -c NAME there gives it one.`);
  }
}

function link(worktree: string, record: string): void {
  writeAtomic(join(worktree, ".git"), `gitdir: ${record}\n`);
  writeAtomic(join(record, "gitdir"), `${join(worktree, ".git")}\n`);
}

/** The folders above a project that must have moved with it. Worktrees that are not tracked may be in them. */
function goneAncestors({ from, to }: PathPair): PathPair[] {
  const parents = { from: dirname(from), to: dirname(to) };
  if (basename(from) !== basename(to) || attempt(() => stat(parents.from))) return [];
  return [parents, ...goneAncestors(parents)];
}

/** Where the main checkout of a checkout is now. Its link names the old place, unless git has mended it already. */
function mainToday(checkout: string, paths: PathMap): string {
  const recorded = mainCheckoutOf(checkout);
  if (recorded === undefined) return checkout;
  return worktreesOf(recorded).includes(checkout) ? recorded : paths.apply(recorded);
}

/** Where a worktree is now, if its link or the main checkout's record of it is out of date. */
function brokenWorktree(main: string, recorded: string, paths: PathMap): string | undefined {
  const belongs = (folder: string) => {
    const linked = mainCheckoutOf(folder);
    return linked !== undefined && (linked === main || paths.apply(linked) === main);
  };
  const folder = [paths.apply(recorded), recorded].find(belongs);
  const isSound = folder === recorded && mainCheckoutOf(recorded) === main;
  return isSound ? undefined : folder;
}
