import { attempt, BadInput } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { count } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { identityOf, readMarker, removeMarker } from "../../projects/markers.ts";
import type { Untracked } from "../../projects/operations.ts";
import type { State } from "../../projects/state.ts";
import { surveyStores } from "../../projects/stores.ts";
import { transact, type Transaction } from "../../projects/transaction.ts";
import { detect } from "./detect.ts";
import type { Findings } from "./findings.ts";
import { everywhere } from "./reconcile.ts";

/** The tracked project that a user means by an id, a unique start of one, or a path. Throws BadInput. */
export function findProject({ registry, claims }: State, { uuid, path }: { uuid?: string; path?: string }): string {
  if (uuid !== undefined) {
    const ids = registry.projects.has(uuid)
      ? [uuid]
      : [...registry.projects.keys()].filter((id) => uuid && id.startsWith(uuid));
    if (ids.length === 1) return ids[0];
    throw new BadInput(
      `${ids.length > 1 ? "Several projects have" : "No tracked project has"} the id ${uuid}. See aht projects --json.`,
    );
  }
  const there = registry.at(path!);
  const marker = attempt(() => readMarker(path!));
  const id = there.find((id) => id === marker) ?? there[0] ??
    claims.lastSeen.entries().find(([, seen]) => seen === path)?.[0];
  if (id === undefined) throw new BadInput(`${path} is not a tracked project. See aht projects.`);
  return id;
}

/** What a rollback needs to put an entry back. */
function recordOf({ registry }: Transaction, uuid: string): Untracked {
  const entry = registry.projects.get(uuid)!;
  const shared = registry.at(entry.real_path).length > 1 || undefined;
  return { uuid, entry, declined: registry.declined.get(uuid), shared };
}

/** Drops an entry. Relinks that were decided and still wait will finish all the same. */
function drop({ registry, claims }: Transaction, uuid: string): void {
  const { real_path } = registry.projects.get(uuid)!;
  if (!claims.lastSeen.has(uuid)) {
    for (const assignment of claims.assignmentsOf(uuid)) if (!assignment.source) assignment.target ??= real_path;
  }
  registry.drop(uuid);
}

export interface Forgotten {
  applied: boolean;
  uuid: string;
  real_path: string;
  marker_removed: boolean;
}

/** Stops tracking a project, for good until it is tagged. Its history stays where it is. */
export function forget(
  context: Context,
  options: { apply: boolean; uuid?: string; path?: string; removeMarker: boolean },
): Promise<Forgotten> {
  const { apply } = options;
  return transact(context, { apply }, (transaction) => {
    const uuid = findProject(transaction, options);
    const { real_path, identity } = transaction.registry.projects.get(uuid)!;
    const folder = transaction.claims.lastSeen.get(uuid) ?? real_path;
    const unmark = options.removeMarker && attempt(() => readMarker(folder)) === uuid;
    const unmarked = unmark ? { folder, identity: identityOf(folder) } : undefined;
    const record = { ...recordOf(transaction, uuid), unmarked };
    transaction.describe({ kind: "forget", title: `Forget ${real_path}`, untracked: [record] });
    drop(transaction, uuid);
    transaction.registry.forgotten.set(uuid, { real_path, identity });
    transaction.save();
    if (apply && unmark) removeMarker(folder);
    if (apply) context.log.write("info", `Forgot ${real_path}`);
    return { applied: apply, uuid, real_path, marker_removed: unmark };
  });
}

export interface Pruned {
  applied: boolean;
  pruned: { uuid: string; real_path: string; reason: "gone" | "duplicate" }[];
  /** Entries that stay although their folder is not at its path. */
  moved: Findings["moves"];
  unreachable: Findings["unreachable"];
}

/** Drops the entries whose folder is found nowhere, and those whose path now has another project's marker. */
export function prune(context: Context, apply: boolean): Promise<Pruned> {
  return transact(context, { apply }, async (transaction) => {
    const search = everywhere(context, await surveyStores(context, transaction));
    const { missing, moves, unreachable, present } = detect(context, transaction, search);
    const moving = new Set(moves.map(({ uuid }) => uuid));
    const pruned = missing.filter(({ uuid }) => !moving.has(uuid)).flatMap(({ uuid, real_path }): Pruned["pruned"] => {
      if (!stat(real_path)) return [{ uuid, real_path, reason: "gone" }];
      const marker = readMarker(real_path);
      const taken = marker !== undefined && (present.includes(marker) || moving.has(marker));
      return taken ? [{ uuid, real_path, reason: "duplicate" }] : [];
    });
    if (pruned.length > 0) {
      const untracked = pruned.map(({ uuid }) => recordOf(transaction, uuid));
      transaction.describe({ kind: "prune", title: `Prune ${count(pruned.length, "project")}`, untracked });
    }
    for (const { uuid, real_path } of pruned) {
      drop(transaction, uuid);
      if (apply) context.log.write("info", `Pruned ${real_path}`);
    }
    return { applied: apply, pruned, moved: moves.filter(({ within }) => !within), unreachable };
  });
}
