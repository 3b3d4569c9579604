import { dirname } from "node:path";
import { messageOf, Refused } from "../../base/errors.ts";
import { isInUse, renameOver, stat } from "../../base/files.ts";
import type { PathMap } from "../../base/path_map.ts";
import { run } from "../../base/programs.ts";
import { isCrossDevice } from "../../platform/disks.ts";
import { mainCheckoutOf, worktreesOf } from "../../projects/git.ts";
import { walkFolders } from "../../projects/roots.ts";
import type { Transaction } from "../../projects/transaction.ts";
import { moveAcrossDisks } from "../../projects/transfers/transfer.ts";

/** Moves a folder, also to another disk, and repairs git's links between the checkouts in it and their worktrees. */
export async function moveFolder(transaction: Transaction, from: string, to: string, paths: PathMap): Promise<void> {
  const { context } = transaction;
  const checkouts = [...walkFolders(context, [from])].filter(([, entries]) =>
    entries.some(({ name }) => name === ".git")
  );
  const repositories = [...new Set(checkouts.map(([folder]) => mainCheckoutOf(folder) ?? folder))]
    .map((main) => ({ main, worktrees: worktreesOf(main) })).filter(({ worktrees }) => worktrees.length > 0);

  Deno.mkdirSync(dirname(to), { recursive: true });
  try {
    renameOver(from, to);
  } catch (error) {
    if (isInUse(error)) {
      throw new Refused(
        `Windows will not move ${from}. Close the programs and terminals that use it, and try again. (${
          messageOf(error)
        })`,
      );
    }
    if (!isCrossDevice(error)) throw error;
    transaction.note(...await moveAcrossDisks(context, from, to));
  }

  for (const { main, worktrees } of repositories) {
    const moved = worktrees.map((path) => paths.apply(path)).filter((path) => stat(path)), cwd = paths.apply(main);
    const { ok, stderr } = await run(["git", "worktree", "repair", ...moved], {
      env: context.env,
      cwd,
      timeoutMs: 30_000,
    });
    if (!ok) transaction.note(`Run git worktree repair in ${cwd}. It failed when aht tried: ${stderr.trim()}`);
  }
}
