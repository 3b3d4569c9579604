import { FileFacts } from "./file_facts.ts";
import { list, mtimeOf, stat } from "./files.ts";

/** A change this close to a listing may not show in the folder's mtime. */
export const MTIME_STEP = 2000;

/**
 * Lists a folder again only when its times have changed, which takes a third as long. Some network and FAT disks do not
 * keep those times, so it is for looking, and never for finding what to move or to back up.
 */
export class Listings extends FileFacts {
  readonly list = (folder: string): Deno.DirEntry[] => {
    const info = stat(folder);
    if (!info || Math.abs(Date.now() - mtimeOf(info)) < MTIME_STEP) return list(folder);
    return this.of(folder, info, () => list(folder).map((entry) => kindOf(entry) + entry.name)).map((entry) => ({
      name: entry.slice(1),
      isFile: entry[0] === "f",
      isDirectory: entry[0] === "d",
      isSymlink: entry[0] === "l",
    }));
  };
}

function kindOf({ isFile, isDirectory, isSymlink }: Deno.DirEntry): string {
  return isFile ? "f" : isDirectory ? "d" : isSymlink ? "l" : "?";
}
