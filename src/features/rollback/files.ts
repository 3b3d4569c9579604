import { markRolledBack } from "./record.ts";
import type { Rollback } from "./result.ts";

/** Takes back an undo or a reclaim. That is a change of files too, and is recorded as one. */
export async function revertFiles(rollback: Rollback): Promise<void> {
  const { takeBack } = await import("../trees/take_back.ts");
  const { paths, staying } = await takeBack(rollback.transaction, rollback.operation);
  rollback.reverted.files = paths;
  rollback.reverted.staying.push(...staying);
  markRolledBack(rollback);
}
