import { basename, dirname } from "node:path";
import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { PathMap, type PathPair } from "../../base/path_map.ts";
import { run } from "../../base/programs.ts";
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
    if (!ok) transaction.note(`Run git worktree repair in ${main}. It failed when aht tried: ${stderr.trim()}`);
  }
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
