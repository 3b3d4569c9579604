import { readOnlyReason } from "../../agents/shared/abilities.ts";
import { type Claim, keyOf } from "../../projects/claims.ts";
import { forgetLeftBehind, leaveBehind } from "../../projects/left_behind.ts";
import { isHistory } from "../../projects/owners.ts";
import type { Survey } from "../../projects/stores.ts";
import type { Transaction } from "../../projects/transaction.ts";

/** Ends the due claims on a store that aht cannot write, and gives those whose history stays behind. */
export function endClaims(transaction: Transaction, survey: Survey): Claim[] {
  const { claims, registry, context } = transaction;
  const due = new Set(claims.due().filter((claim) => survey.holds(claim)));
  if (due.size === 0) return [];
  claims.claims = claims.claims.filter((claim) => !due.has(claim));

  const stored = new Set(survey.items.filter(isHistory).map((item) => keyOf(survey.nameOf(item))));
  const isAtDestination = ({ root, target, project }: Claim) =>
    context.platform.spelling.same(root, target ?? registry.projects.get(project)!.real_path);
  const staying = [...due].filter((claim) => stored.has(keyOf(claim)) && !isAtDestination(claim));
  forgetLeftBehind(registry, [...due].filter(({ source }) => !source));
  leaveBehind(registry, staying.filter(({ source }) => !source));
  if (staying.length > 0) tell(transaction, survey, staying);
  return staying;
}

function tell(transaction: Transaction, { agent }: Survey, staying: readonly Claim[]): void {
  const reason = readOnlyReason(agent);
  transaction.note(`${reason}, so it stays under the old path. Search and backups still have it.`);
  if (!transaction.options.apply) return;
  // The watcher has nobody to show a note to.
  for (const root of new Set(staying.map(({ root }) => root))) {
    transaction.context.log.write("info", `Left behind under ${root}: ${reason}`);
  }
}
