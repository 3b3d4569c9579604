import { attempt } from "../../base/errors.ts";
import { type Claim, type ItemName, keyOf } from "../../projects/claims.ts";
import { readMarker, removeMarker } from "../../projects/markers.ts";
import type { Bound } from "../../projects/operations.ts";
import { Owners } from "../../projects/owners.ts";
import type { Survey } from "../../projects/stores.ts";
import type { Transaction } from "../../projects/transaction.ts";
import { noteStaying, type Rollback } from "./result.ts";

/**
 * Claims what an operation attached to a folder for the path that it came from, which also stands in for the project's
 * id. Sessions are found by id, wherever they have gone since. What the folder had before, or has got since, stays.
 */
export function unbind(rollback: Rollback, surveys: readonly Survey[]): void {
  const { transaction, operation } = rollback;
  const { claims, context: { platform: { spelling } } } = transaction;
  const owners = new Owners(transaction, spelling);
  const locate = locator(surveys);
  const claimed = claims.byItem();
  const withdrawn = new Set<Claim | undefined>();
  for (const { from, to, items, revived } of operation.bound ?? []) {
    for (const { joined, ...name } of items) {
      const folder = spelling.rebase(name.folder, from, to);
      const now = locate(name, folder);
      if (claimed.has(keyOf(name))) {
        withdrawn.add(claimed.get(keyOf(name)));
      } else if (joined) {
        noteStaying(rollback, `What was merged with the ${name.state ?? "sessions"} of ${folder} stays there.`);
      } else if (now && now.folder !== name.folder) {
        const [root, target] = now.folder === folder ? [to, from] : [now.folder, name.folder];
        withdrawn.add(claimed.get(keyOf(now)));
        claims.claims.push({ ...now, project: from, root, target, cause: transaction.id, before: operation.at });
      }
    }
    if (revived) markMissingAgain(transaction, revived, owners.folderOf(revived.uuid));
  }
  claims.claims = claims.claims.filter((claim) => !withdrawn.has(claim));
}

/** Gives a function that finds an item in the folder where it is expected, or a session in its only folder. */
function locator(surveys: readonly Survey[]): (name: ItemName, expected: string) => ItemName | undefined {
  const inAnyFolder = (name: ItemName) => keyOf({ ...name, folder: "" });
  const names = Map.groupBy(surveys.flatMap((survey) => survey.items.map((item) => survey.nameOf(item))), inAnyFolder);
  return (name, expected) => {
    const found = names.get(inAnyFolder(name)) ?? [];
    const sole = name.session !== undefined && found.length === 1 ? found[0] : undefined;
    return found.find(({ folder }) => folder === expected) ?? sole;
  };
}

function markMissingAgain(
  transaction: Transaction,
  { uuid, entry }: NonNullable<Bound["revived"]>,
  place?: string,
): void {
  if (!place) return;
  if (transaction.options.apply && attempt(() => readMarker(place)) === uuid) removeMarker(place);
  transaction.registry.projects.set(uuid, entry);
  transaction.claims.lastSeen.delete(uuid);
}
