import { saveOperation } from "../../projects/operations.ts";
import type { Rollback } from "./result.ts";

/** Puts the rollback in the list of operations, and marks what it takes back. */
export function recordRollback(rollback: Rollback): void {
  rollback.transaction.describe({ kind: "rollback", title: `Rollback of ${rollback.operation.id}` });
  markRolledBack(rollback);
}

export function markRolledBack({ transaction: { context, options, id }, operation }: Rollback): void {
  if (options.apply) saveOperation(context, { ...operation, rolled_back_by: id });
}
