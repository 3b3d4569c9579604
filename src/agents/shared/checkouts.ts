import { join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { ancestry } from "../../base/typed_path.ts";

export function isRepository(folder: string): boolean {
  return attempt(() => stat(join(folder, ".git"))) !== undefined;
}

/** The checkout that a folder is in. */
export function checkoutAround(folder: string): string | undefined {
  return ancestry(folder).find(isRepository);
}
