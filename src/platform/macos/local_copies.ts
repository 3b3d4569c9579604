import type { LocalCopies } from "../contract/local_copies.ts";

export const localCopies: LocalCopies = {
  clone: (from, to) => ["cp", "-c", from, to],
  keepOutOfBackups: (folder) => ["tmutil", "addexclusion", folder],
  flushDisk: () => ["sync"],
};
