import { join } from "node:path";
import { Failure } from "../../../base/errors.ts";
import { discard, list } from "../../../base/files.ts";
import { byteSize } from "../../../base/text.ts";
import { freeSpace } from "../../../platform/disks.ts";
import type { Transaction } from "../../../projects/transaction.ts";

const ROOM_CHECK_FROM = 4 << 20;

/** A folder for files on their way into a store. It is on the data folder's disk, so that they can be linked there. */
export function scratchFolder({ context, options }: Transaction): Disposable & { path: string } {
  const all = join(context.dataFolder, "scratch");
  const path = join(all, crypto.randomUUID());
  return {
    path,
    [Symbol.dispose]() {
      // A unit that is part-way needs its files to be finished. Otherwise what a killed run has left goes too.
      const journals = list(join(context.dataFolder, "journal"));
      if (!options.apply) discard(path);
      else if (journals.length === 0) discard(all);
    },
  };
}

export function requireRoom(folder: string, files: readonly { size: number }[]): void {
  const needed = files.reduce((sum, { size }) => sum + size, 0);
  const free = needed < ROOM_CHECK_FROM ? Infinity : freeSpace(folder);
  if (free < needed) {
    throw new Failure(`This needs ${byteSize(needed)} free in ${folder}, which has ${byteSize(free)}.`);
  }
}
