import { attempt } from "../../base/errors.ts";
import { areOtherDirectories, identityOf, readMarker, removeMarker, writeMarker } from "../../projects/markers.ts";
import { stat } from "../../base/files.ts";
import type { Untracked } from "../../projects/operations.ts";
import { presenceOf } from "../../projects/presence.ts";
import type { Transaction } from "../../projects/transaction.ts";
import { noteStaying, type Rollback } from "./result.ts";

/** Whether some of a project's history is not where its folder is. Only its entry keeps the two together. */
export function isUnsettled({ claims, registry }: Transaction, uuid: string): boolean {
  const project = registry.projects.get(uuid)!;
  const isThere = ["present", "unmarked"].includes(presenceOf(uuid, project));
  const isClaimed = claims.claims.some(({ project, source }) => project === uuid || source === uuid);
  return !isThere || isClaimed || claims.lastSeen.has(uuid) || project.left_behind !== undefined;
}

/** Takes back `tag` and `adopt`. A marker that was there before stays. */
export function revertTracking(rollback: Rollback): void {
  const { transaction, operation, reverted } = rollback;
  const { registry, options } = transaction;
  for (const { uuid, marked, forgotten } of operation.tracked ?? []) {
    const project = registry.projects.get(uuid);
    if (!project) continue;
    const path = project.real_path;
    if (project.away || project.mirror?.enabled) {
      noteStaying(rollback, `${path} stays tracked, since it is on another machine too.`);
    } else if (isUnsettled(transaction, uuid)) {
      noteStaying(rollback, `${path} stays tracked, since it has moved or its history has yet to follow it.`);
    } else {
      if (options.apply && marked && readMarker(path) === uuid) removeMarker(path);
      registry.drop(uuid);
      if (forgotten) registry.forgotten.set(uuid, { real_path: path, identity: project.identity });
      reverted.records.push({ becomes: "untracked", path });
    }
  }
}

/** Takes back `forget` and `prune`. */
export function revertUntracking(rollback: Rollback): void {
  const { transaction: { registry }, operation, reverted } = rollback;
  for (const untracked of operation.untracked ?? []) {
    const { uuid, entry, unmarked, declined } = untracked;
    if (registry.projects.has(uuid)) continue;
    if (isAnothersNow(rollback.transaction, untracked)) {
      noteStaying(rollback, `${entry.real_path} is tracked as another project now, and stays that.`);
      continue;
    }
    if (unmarked) putMarkerBack(rollback, uuid, unmarked);
    registry.projects.set(uuid, entry);
    registry.forgotten.delete(uuid);
    if (declined !== undefined) registry.declined.set(uuid, declined);
    reverted.records.push({ becomes: "tracked", path: entry.real_path });
  }
}

function isAnothersNow({ registry }: Transaction, { entry, shared }: Untracked): boolean {
  const isSameDirectory = (identity?: string) => identity !== undefined && identity === entry.identity;
  if (shared) return false;
  return registry.at(entry.real_path).length > 0 ||
    registry.projects.values().some(({ identity }) => isSameDirectory(identity));
}

function putMarkerBack(rollback: Rollback, uuid: string, { folder, identity }: Required<Untracked>["unmarked"]): void {
  const marker = attempt(() => readMarker(folder));
  if (marker === uuid) return;
  const isSameFolder = attempt(() => stat(folder)?.isDirectory) && !areOtherDirectories(identityOf(folder), identity);
  if (marker !== undefined || !isSameFolder) {
    noteStaying(rollback, `The marker is not put back, since ${folder} has moved or been replaced.`);
  } else if (rollback.transaction.options.apply) {
    writeMarker(folder, uuid);
  }
}
