import { dirname } from "node:path";
import { Failure, Refused } from "../../base/errors.ts";
import { lstat, stampOf, stat } from "../../base/files.ts";
import { sumOf } from "../../base/source.ts";
import type { Step } from "../../plan/steps.ts";
import type { Rewritten } from "../../projects/operations.ts";
import { recordRollback } from "./record.ts";
import type { Rollback } from "./result.ts";

/** Takes back a revert or a unification of rules. Its files belong together, so all go back or none. */
export async function revertRewritten(rollback: Rollback, files: readonly Rewritten[]): Promise<void> {
  const { transaction, reverted } = rollback;
  const steps = files.map(stepBack);
  for (const { path, kept } of files) reverted.records.push({ becomes: kept ? "earlier file" : "absent file", path });
  if (transaction.options.apply) {
    const result = await transaction.apply(() => ({ steps }));
    if (result.status !== "done") throw new Failure(result.reason);
  }
  recordRollback(rollback);
}

/** Throws Refused if the file or its copy is not as the operation left it. */
function stepBack({ path, sum, kept }: Rewritten): Step {
  const copy = kept ? ` The earlier file is ${kept.path}.` : "";
  if (!stat(dirname(path))) throw new Refused(`${dirname(path)} is no longer there.${copy}`);
  const info = stat(path);
  const isAsLeft = sum === undefined ? !lstat(path) : info?.isFile && sumOf({ path }) === sum;
  if (!isAsLeft) throw new Refused(`${path} has changed since, so nothing is put back.${copy}`);
  if (!kept) return { do: "set-aside", path };

  const original = stat(kept.path);
  if (!original || sumOf({ path: kept.path }) !== kept.sum) {
    throw new Refused(`The copy of ${path} is gone, or has been changed.`);
  }
  const content = { file: kept.path };
  return info
    ? { do: "replace", path, stamp: stampOf(info), content, mtime: Date.now() }
    : { do: "create", path, content, mode: original.mode ?? undefined };
}
