// Changes to the user's own files.
import { basename, join, relative } from "node:path";
import { attempt, BadInput, Failure } from "../../base/errors.ts";
import { stampOf, stat } from "../../base/files.ts";
import { tilde } from "../../base/text.ts";
import type { Content, Step } from "../../plan/steps.ts";
import type { Context } from "../../projects/context.ts";
import type { Operation } from "../../projects/operations.ts";
import { changeText, savedText } from "../setup/file_steps.ts";

/** A path relative to a project that it lies in. */
export function shownPath({ home, platform }: Context, folder: string, path: string): string {
  return platform.spelling.contains(folder, path) ? relative(folder, path) : tilde(path, home);
}

/** Applies steps as one unit, and gives the id of the operation, which `plan` gets too. Throws Failure. */
export async function applySteps(
  context: Context,
  plan: (id: string) => Step[],
  operation?: Pick<Operation, "kind" | "title">,
): Promise<string> {
  const { transact } = await import("../../projects/transaction.ts");
  return await transact(context, { apply: true }, async (transaction) => {
    if (operation) transaction.describe(operation);
    const result = await transaction.apply(() => ({ steps: plan(transaction.id) }));
    if (result.status !== "done") throw new Failure(result.reason);
    return transaction.id;
  });
}

/** The steps that copy a file into `backups` for good, and then give it other content, or with none remove it. */
export function keepAndChange(path: string, content: Content | undefined, backups: string): Step[] {
  const info = stat(path);
  if (!info) return content ? [{ do: "create", path, content, mode: 0o644 }] : [];
  return [
    { do: "create", path: join(backups, basename(path)), content: { file: path }, mode: info.mode ?? undefined },
    content
      ? { do: "replace", path, stamp: stampOf(info), content, mtime: Date.now() }
      : { do: "set-aside", path, redundant: true },
  ];
}

/** Gives a text file the text that `change` makes of it, after any other `steps`. Throws BadInput for another kind. */
export async function rewriteText(
  context: Context,
  path: string,
  change: (text: string | undefined) => string,
  steps: (operation: string) => Step[] = () => [],
): Promise<void> {
  if (stat(path) && !(stat(path)!.isFile && attempt(() => savedText(path)) !== undefined)) {
    throw new BadInput(`${path} is not a file of UTF-8 text that aht can read, so it was left alone.`);
  }
  await applySteps(context, (id) => [...steps(id), ...changeText(path, change, 0o644)]);
}
