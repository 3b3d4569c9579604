import { join, posix } from "node:path";
import { run } from "../../../base/programs.ts";
import type { Context } from "../../../projects/context.ts";
import { parentsOf, upFrom } from "../../trees/names.ts";
import { withoutGitVariables } from "../../trees/tracked.ts";
import type { Part } from "../files/parts.ts";

/** The names that the user's patterns keep here, and whose content a repository that travels would carry all the same. */
export async function excludedInGit({ env }: Context, { hereRoot, here, leftOut }: Part): Promise<string[]> {
  // A `.git` file at the top leads out of the folder. One further in is a submodule's or a worktree's.
  const travels = (checkout: string) => checkout ? here.has(`${checkout}/.git`) : here.get(".git")?.kind === "folder";
  const excluded = leftOut.here.filter(({ reason }) => reason === "pattern").map(({ name }) => name);
  const byCheckout = Map.groupBy(excluded, (name) => ["", ...parentsOf(name)].findLast(travels));
  const carried = [];
  for (const [checkout, names] of byCheckout) {
    if (checkout === undefined) continue;
    const options = { cwd: join(hereRoot, checkout), env: withoutGitVariables(env) };
    const { stdout } = await run(["git", "-c", "core.fsmonitor=false", "ls-files", "-z"], options);
    const tracked = new Set(stdout.split("\0").flatMap((name) => [...upFrom(posix.join(checkout, name))]));
    carried.push(...names.filter((name) => tracked.has(name)));
  }
  return carried.sort();
}
