import { basename, join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { lstat, makeFolder } from "../../base/files.ts";
import { localTime } from "../../base/time.ts";
import { mountOf } from "../disks.ts";
import type { TrashOwner } from "../contract/trash.ts";
import { dataHome } from "./data_folders.ts";

/** By the freedesktop.org Trash specification: the home Trash, or that of the disk which the path is on. */
export function trash({ home, env, now }: TrashOwner, path: string): void {
  const data = dataHome({ home, env });
  makeFolder(data);
  const disk = mountOf(path), sameDisk = disk === mountOf(Deno.realPathSync(data));
  const bin = sameDisk ? join(data, "Trash") : join(disk, `.Trash-${Deno.uid()}`);
  for (const folder of ["files", "info"]) makeFolder(join(bin, folder));
  const address = path.split("/").map(encodeURIComponent).join("/");
  for (let n = 1;; n++) {
    const name = n === 1 ? basename(path) : `${basename(path)} ${n}`;
    const info = join(bin, "info", `${name}.trashinfo`), target = join(bin, "files", name);
    if (lstat(info) || lstat(target)) continue;
    // The record comes first, since making it is what reserves the name.
    Deno.writeTextFileSync(info, `[Trash Info]\nPath=${address}\nDeletionDate=${localTime(now())}\n`, {
      createNew: true,
    });
    try {
      return Deno.renameSync(path, target);
    } catch (error) {
      attempt(() => Deno.removeSync(info));
      throw error;
    }
  }
}
