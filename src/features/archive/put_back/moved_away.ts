import { surveyStores } from "../../../projects/stores.ts";
import type { Transaction } from "../../../projects/transaction.ts";
import { bindMoves } from "../../tether/bind.ts";
import { detect } from "../../tether/detect.ts";

/**
 * Looks for the projects that are not at their paths, before history is put back to `target`. One whose very directory
 * is found elsewhere is not gone, so it keeps its sessions.
 */
export async function findMovedProjects(transaction: Transaction, target: string): Promise<void> {
  const { context, claims } = transaction;
  const { moves } = detect(context, transaction, { widen: true });
  const unseen = moves.filter(({ uuid, to, sameDirectory }) =>
    sameDirectory && claims.lastSeen.get(uuid) !== to && !context.platform.spelling.contains(target, to)
  );
  if (unseen.length > 0) await bindMoves(transaction, await surveyStores(context, transaction), unseen);
}
