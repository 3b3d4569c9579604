import { attempt } from "../../base/errors.ts";

/** iCloud Drive and other file providers leave an evicted file with its size, and without a block on the disk. */
export function isEvicted(path: string): boolean {
  const info = attempt(() => Deno.lstatSync(path));
  return info !== undefined && info.size > 0 && info.blocks === 0;
}
