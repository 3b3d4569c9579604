import { join } from "node:path";
import { Failure } from "../base/errors.ts";
import { lstat } from "../base/files.ts";

/** Makes a project's `.aht`, which git ignores, or a folder inside it, and gives its path. */
export function ownFolder(project: string, name = ""): string {
  const holder = join(project, ".aht");
  const folder = join(holder, name);
  const ignore = join(holder, ".gitignore");
  for (const path of [holder, folder]) {
    if (!lstat(path)) Deno.mkdirSync(path);
    // A cloned repository can bring links of these names, which would make aht write somewhere else.
    if (!lstat(path)?.isDirectory) throw new Failure(`${path} is a link or a file, where aht needs a folder.`);
  }
  if (!lstat(ignore)) Deno.writeTextFileSync(ignore, "*\n");
  return folder;
}
