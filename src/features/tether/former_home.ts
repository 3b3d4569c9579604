import { wrongKeyOf } from "../../agents/shared/wrong_key.ts";
import { attempt } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { keyOf } from "../../projects/claims.ts";
import type { Context } from "../../projects/context.ts";
import { Owners } from "../../projects/owners.ts";
import type { Registry } from "../../projects/registry.ts";
import type { Survey } from "../../projects/stores.ts";
import type { Transaction } from "../../projects/transaction.ts";

// The whole home folder has moved or been copied, with aht's own folder in it, as under a new user name.

const exists = (path: string): boolean => attempt(() => stat(path)) !== undefined;

/** For a path in the former home folder, the same place in this one. */
export function inPresentHome({ home, platform }: Context, { formerHome }: Registry, path: string): string | undefined {
  const { spelling } = platform;
  if (formerHome === undefined || !spelling.contains(formerHome, path)) return undefined;
  const isInPresentHome = spelling.contains(formerHome, home) && spelling.contains(home, path);
  return isInPresentHome ? undefined : spelling.rebase(path, formerHome, home);
}

/** The same, unless the folder was left behind and is still there. */
export function placeAfterHomeMove(context: Context, registry: Registry, path: string): string | undefined {
  const place = inPresentHome(context, registry, path);
  return place !== undefined && (exists(place) || !exists(path)) ? place : undefined;
}

/**
 * Claims what no project's move takes along: the history of the home folder itself and of untracked folders in it, and
 * the sessions of folders elsewhere that their agent's index still looks for in the former home.
 */
export function claimRestOfHome(transaction: Transaction, surveys: Survey[]): void {
  const { context, registry, claims } = transaction;
  const owners = new Owners(transaction, context.platform.spelling);
  const claimed = claims.byItem();
  for (const survey of surveys) {
    for (const item of survey.items) {
      const name = survey.nameOf(item);
      if (claimed.has(keyOf(name))) continue;
      const assignment = { ...name, cause: transaction.id };
      if (!owners.of(name) && placeAfterHomeMove(context, registry, item.folder)) {
        claims.claims.push({ ...assignment, project: context.home, root: registry.formerHome!, target: context.home });
      } else if (wrongKeyOf(item)) {
        claims.claims.push({ ...assignment, project: item.folder, root: item.folder, target: item.folder });
      }
    }
  }
  // A store that could not be read keeps the home folder on record, for the next run.
  if (surveys.every(({ error }) => !error)) registry.formerHome = undefined;
}
