import { BadInput, Refused } from "../../base/errors.ts";
import { type Operation, whyIrreversible } from "../../projects/operations.ts";

/**
 * The operation with this id, or else the newest that is neither a rollback nor rolled back. Throws Refused if that one
 * cannot be taken back: an older one is never taken in its place.
 */
export function chooseOperation(newestFirst: readonly Operation[], id?: string): Operation {
  const standing = newestFirst.filter(({ kind, rolled_back_by }) => kind !== "rollback" && !rolled_back_by);
  const operation = id === undefined ? standing[0] : newestFirst.find((operation) => operation.id === id);
  if (!operation) throw new BadInput(`There is no operation ${id ?? "to roll back"}. See aht operations.`);
  if (operation.rolled_back_by) throw new Refused(`Operation ${id} has been rolled back already.`);
  const reason = whyIrreversible(operation);
  if (reason === undefined) return operation;

  const refusal = [`Operation ${operation.id} (${operation.title}) cannot be rolled back. ${reason}`];
  const latest = id === undefined && standing.find((older) => whyIrreversible(older) === undefined);
  if (latest) refusal.push(`The latest that can be is "${latest.title}": aht rollback ${latest.id}`);
  throw new Refused(refusal.join("\n"));
}
