import { checkoutAround } from "../agents/shared/checkouts.ts";
import { attempt } from "../base/errors.ts";
import { stat } from "../base/files.ts";
import type { Context } from "./context.ts";
import { remotesOf } from "./git.ts";

/** The remotes of the checkout that a folder is in. A repository of the user's dot files is no project's checkout. */
export function remotesAround({ home, platform }: Context, folder: string): string[] | undefined {
  const checkout = attempt(() => stat(folder)) && checkoutAround(folder);
  if (!checkout || platform.spelling.contains(checkout, home)) return undefined;
  const remotes = remotesOf(checkout);
  return remotes.length > 0 ? remotes : undefined;
}

/** Whether the folder at a project's path is a clone of the repository that the project was a clone of. */
export function isClonedAgain(context: Context, project: { real_path: string; remotes?: string[] }): boolean {
  const { real_path: path, remotes } = project;
  return remotes !== undefined && Boolean(remotesAround(context, path)?.some((remote) => remotes.includes(remote)));
}
