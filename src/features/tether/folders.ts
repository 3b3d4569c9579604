import { dirname } from "node:path";
import { messageOf, Refused } from "../../base/errors.ts";
import { isInUse, renameOver } from "../../base/files.ts";
import { isCrossDevice } from "../../platform/disks.ts";
import type { Transaction } from "../../projects/transaction.ts";
import { moveAcrossDisks } from "../../projects/transfers/transfer.ts";

/** Moves a folder, also to another disk. */
export async function moveFolder(transaction: Transaction, from: string, to: string): Promise<void> {
  const { context } = transaction;
  Deno.mkdirSync(dirname(to), { recursive: true });
  try {
    renameOver(from, to);
  } catch (error) {
    if (isInUse(error)) {
      throw new Refused(
        `Windows will not move ${from}. Close the programs and terminals that use it, and try again. (${
          messageOf(error)
        })`,
      );
    }
    if (!isCrossDevice(error)) throw error;
    transaction.note(...await moveAcrossDisks(context, from, to));
  }
}
