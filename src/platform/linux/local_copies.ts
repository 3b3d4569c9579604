import type { LocalCopies } from "../contract/local_copies.ts";

export const localCopies: LocalCopies = {
  clone: (from, to) => ["cp", "--reflink=always", from, to],
  flushDisk: (path) => ["sync", "-f", path],
};
