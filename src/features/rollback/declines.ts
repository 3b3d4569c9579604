import { noteStaying, type Rollback } from "./result.ts";

/** A declined move is open to a decision again, and one whose decline was cleared is declined again. */
export function revertDeclines(rollback: Rollback): void {
  const { transaction: { registry, claims }, operation, reverted } = rollback;
  for (const { uuid, to, cleared } of operation.declines?.toReversed() ?? []) {
    if (cleared && claims.lastSeen.get(uuid) === to) {
      registry.declined.set(uuid, to);
      reverted.records.push({ becomes: "declined move", path: to });
    } else if (!cleared && registry.declined.get(uuid) === to) {
      registry.declined.delete(uuid);
      reverted.records.push({ becomes: "undecided move", path: to });
    } else if (!operation.moves?.some((move) => move.uuid === uuid)) {
      noteStaying(rollback, `The move to ${to} has been dealt with since.`);
    }
  }
}
