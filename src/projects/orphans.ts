import { attempt } from "../base/errors.ts";
import { stat } from "../base/files.ts";
import type { Spelling } from "../base/spelling.ts";
import { keyOf } from "./claims.ts";
import type { Context } from "./context.ts";
import { type Holding, isHistory, Owners } from "./owners.ts";
import { presenceOf } from "./presence.ts";
import type { State } from "./state.ts";
import type { Survey } from "./stores.ts";

/**
 * The history that can be orphaned, whether or not a project owns it. What is claimed is on its way already, and a
 * project on a disk that is not mounted is not gone.
 */
export function settledHistory(state: State, surveys: readonly Survey[], spelling: Spelling): Holding[] {
  const claimed = state.claims.byItem();
  const owners = new Owners(state, spelling);
  return [...owners.holdings(surveys)].flatMap(([id, held]) => {
    const project = id && state.registry.projects.get(id);
    if (project && presenceOf(id, project) === "unreachable") return [];
    if (project && project.left_behind && presenceOf(id, project) !== "absent") {
      held = held.filter(({ survey, item }) => !owners.leftBehind.ownerOf(survey.nameOf(item)));
    }
    return claimed.size > 0 ? held.filter(({ survey, item }) => !claimed.has(keyOf(survey.nameOf(item)))) : held;
  });
}

/** Of some history, that whose folder is gone, by that folder. A working copy that aht made and removed is no loss. */
export function orphanedFolders(
  { dataFolder, platform }: Context,
  held: readonly Holding[] = [],
): Map<string, Holding[]> {
  const byFolder = Map.groupBy(held.filter(({ item }) => item.folder && isHistory(item)), ({ item }) => item.folder);
  return new Map(
    [...byFolder].filter(([folder]) =>
      attempt(() => stat(folder) === undefined) && !platform.spelling.contains(dataFolder, folder)
    ),
  );
}

export function countFor(folders: Map<string, Holding[]>, agent: string): number {
  return folders.values().filter((held) => held.some(({ survey }) => survey.agent.name === agent)).toArray().length;
}
