import { join } from "node:path";
import { discard, list, makeFolder } from "../../../base/files.ts";
import { mustRun } from "../../../base/programs.ts";
import type { Context } from "../../../projects/context.ts";
import { withoutGitVariables } from "../../trees/tracked.ts";
import { type RefTable, updateCommands } from "./refs.ts";

/**
 * The files of a git directory's `reftable` folder after some updates, by name. Git makes them in `scratch`, so that they
 * can be put in place, and rolled back, like any other file. `objects` is a further folder with the commits.
 */
export async function updatedReftable(
  context: Context,
  { gitDir, objects, scratch }: { gitDir: string; objects: string; scratch: string },
  updates: RefTable,
): Promise<Map<string, Uint8Array>> {
  const filesIn = (dir: string) => list(join(dir, "reftable")).map(({ name }) => name);
  discard(scratch);
  for (const name of ["reftable", "refs", "objects/info"]) makeFolder(join(scratch, name));
  for (const name of ["HEAD", "config", ...filesIn(gitDir).map((name) => `reftable/${name}`)]) {
    Deno.copyFileSync(join(gitDir, name), join(scratch, name));
  }
  Deno.writeTextFileSync(join(scratch, "objects/info/alternates"), `${join(gitDir, "objects")}\n${objects}\n`);
  const git = ["git", `--git-dir=${scratch}`, `--work-tree=${scratch}`, "-c", "core.hooksPath=/dev/null"];
  for (const args of updateCommands(updates)) {
    await mustRun([...git, ...args], { env: withoutGitVariables(context.env) });
  }
  return new Map(filesIn(scratch).map((name) => [name, Deno.readFileSync(join(scratch, "reftable", name))]));
}
