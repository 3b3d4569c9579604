import type { Context } from "../../projects/context.ts";
import { readOperations } from "../../projects/operations.ts";
import { transact } from "../../projects/transaction.ts";
import { confirmCopies } from "../tether/decide.ts";
import { chooseOperation } from "./choose.ts";
import { revertDeclines } from "./declines.ts";
import { revertFiles } from "./files.ts";
import { revertFreshStarts } from "./fresh_starts.ts";
import { revertHistory, touchesHistory } from "./history.ts";
import { revertMcpEntries } from "./mcp.ts";
import { recordRollback } from "./record.ts";
import type { Reverted, Rollback, RolledBack } from "./result.ts";
import { revertRewritten } from "./rewritten.ts";
import { revertSettings } from "./settings.ts";
import { revertTracking, revertUntracking } from "./tracking.ts";

/** Plans the inverse of an operation on today's files. What has changed again since stays, and is named. */
export function rollback(
  context: Context,
  options: { id?: string; apply: boolean; steps?: boolean },
): Promise<RolledBack> {
  return transact(context, options, async (transaction) => {
    confirmCopies(transaction);
    const operation = chooseOperation(readOperations(context), options.id);
    const reverted = nothingReverted();
    await revert({ transaction, operation, reverted });
    return { applied: options.apply, operation, ...reverted, ...transaction.remarks };
  });
}

function nothingReverted(): Reverted {
  return { moves: [], copies: [], unbound: [], set_aside: [], files: [], records: [], staying: [], failed: false };
}

async function revert(rollback: Rollback): Promise<void> {
  const { operation, transaction } = rollback;
  if (operation.files) return await revertFiles(rollback);
  if (operation.rewritten) return await revertRewritten(rollback, operation.rewritten);
  // This can still refuse, so it comes before all else.
  if (touchesHistory(operation)) await revertHistory(rollback);
  await revertSettings(rollback);
  await revertMcpEntries(rollback);
  revertFreshStarts(rollback);
  revertDeclines(rollback);
  revertTracking(rollback);
  revertUntracking(rollback);
  transaction.save();
  if (!touchesHistory(operation)) recordRollback(rollback);
}
