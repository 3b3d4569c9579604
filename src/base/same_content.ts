import { unlessAbsent } from "./errors.ts";
import { lstat, readAt } from "./files.ts";
import { asBuffer, chunks } from "./source.ts";

/** Whether two files have the same bytes, or two links the same target. */
export function haveSameContent(path: string, other: string): boolean {
  const info = lstat(path);
  const otherInfo = lstat(other);
  if (info?.isSymlink && otherInfo?.isSymlink) return Deno.readLinkSync(path) === Deno.readLinkSync(other);
  if (!info?.isFile || !otherInfo?.isFile || info.size !== otherInfo.size) return false;
  return info.size === 0 || unlessAbsent(() => haveSameBytes(path, other, info.size)) === true;
}

function haveSameBytes(path: string, other: string, size: number): boolean {
  using file = Deno.openSync(other);
  let position = 0;
  for (const piece of chunks({ path })) {
    if (!asBuffer(piece).equals(readAt(file, position, piece.length))) return false;
    position += piece.length;
  }
  return position === size;
}
