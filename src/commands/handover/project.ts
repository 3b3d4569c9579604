import { BadUsage } from "../../base/errors.ts";
import { typedFolder } from "../../base/typed_path.ts";
import { projectAround } from "../../features/handover/entries.ts";
import type { Context } from "../../projects/context.ts";

/** The folder that was named. With none, the project that the user is in. */
export function projectFolderOf({ context, input }: { context: Context; input: { folder?: string } }): string {
  if (input.folder !== undefined) return input.folder;
  const here = typedFolder(".", context);
  return projectAround(context, here)?.folder ?? here;
}

/** The folder that the project is to have on the other machine, if one was given. */
export function pathThere({ path }: { path?: string }): string | undefined {
  if (path?.trim() === "") throw new BadUsage("--path is empty.");
  return path;
}
