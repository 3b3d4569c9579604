import { basename, join } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { readText, stat } from "../../../base/files.ts";
import type { Context } from "../../../projects/context.ts";
import { rewriteText } from "../user_files.ts";

/** Whether writing a page there would replace a file that holds something else. */
export function wouldReplace(path: string, page: string): boolean {
  return Boolean(stat(path)?.size) && attempt(() => readText(path)) !== page;
}

/** Writes a page, and gives the place where a file that it replaced is kept for good. Throws BadInput. */
export async function writePage(context: Context, path: string, page: string): Promise<string | null> {
  let keptAt: string | null = null;
  await rewriteText(context, path, () => page, (operation) => {
    if (!wouldReplace(path, page)) return [];
    keptAt = join(context.dataFolder, "kept", operation, basename(path));
    return [{ do: "create", path: keptAt, content: { file: path } }];
  });
  return keptAt;
}
