import { readOperations } from "../../projects/operations.ts";
import type { Transaction } from "../../projects/transaction.ts";
import type { Findings } from "./findings.ts";

/**
 * Tracks pruned projects again whose marker has turned up, as from the Trash. They are entered at their old paths,
 * where their history is, so that they are followed like any move. Gives whether there were any.
 */
export function revivePruned({ context, registry }: Transaction, { news }: Findings): boolean {
  if (news.length === 0) return false;
  const prunes = readOperations(context).filter(({ kind }) => kind === "prune");
  const records = prunes.toReversed().flatMap(({ untracked = [] }) => untracked);
  const entries = new Map(records.map(({ uuid, entry }) => [uuid, entry]));
  let hasRevived = false;
  for (const { uuid } of news) {
    const entry = entries.get(uuid);
    // A project that has taken the path since has that history now.
    if (!entry || registry.at(entry.real_path).length > 0) continue;
    registry.projects.set(uuid, entry);
    hasRevived = true;
  }
  return hasRevived;
}
