import { isRepository } from "../../agents/shared/checkouts.ts";
import { wrongKeyOf } from "../../agents/shared/wrong_key.ts";
import { BadInput } from "../../base/errors.ts";
import { FolderIndex } from "../../base/path_map.ts";
import { count } from "../../base/text.ts";
import { type Claim, keyOf } from "../../projects/claims.ts";
import { type Holding, isHistory, type Owner, Owners } from "../../projects/owners.ts";
import type { Survey } from "../../projects/stores.ts";
import type { Transaction } from "../../projects/transaction.ts";
import { holdingsIn, isFolder } from "./find.ts";

/** History that goes from one folder, and from below it, to another. */
export interface Selection {
  from: string;
  to: string;
  held: Holding[];
  /** It is all that the folder has, so a missing project can go with it. */
  whole: boolean;
}

/** What the stores hold and whose it is, looked up once for all the requests of a bind. */
export interface HistoryIndex {
  /** All that is filed at or below a folder. */
  below(folder: string): Holding[];
  places: FolderIndex<Owner>;
  claimed: Map<string, Claim>;
}

export function indexHistory(transaction: Transaction, surveys: Survey[]): HistoryIndex {
  const { spelling } = transaction.context.platform;
  const byKey = new Map<string, Holding[]>();
  for (const holding of holdingsIn(surveys).filter(({ item }) => item.folder)) {
    for (let key = spelling.key(holding.item.folder);; key = key.slice(0, key.lastIndexOf("/"))) {
      (byKey.get(key) ?? byKey.set(key, []).get(key)!).push(holding);
      if (key === "") break;
    }
  }
  return {
    below: (folder) => folder && byKey.get(spelling.key(folder)) || [],
    places: new Owners(transaction, spelling).places,
    claimed: transaction.claims.byItem(),
  };
}

/** One session, by its id or a unique start of it, with the subagents that it started. */
export function selectSession(
  transaction: Transaction,
  surveys: Survey[],
  id: string,
  to: string,
  from?: string,
): Selection {
  const { spelling } = transaction.context.platform;
  const sessions = holdingsIn(surveys).flatMap(({ survey, item }) =>
    "id" in item && (from === undefined || spelling.contains(from, item.folder)) ? [{ survey, item }] : []
  );
  const exact = sessions.filter(({ item }) => item.id === id);
  const fitting = exact.length > 0 ? exact : sessions.filter(({ item }) => id && item.id.startsWith(id));
  if (fitting.length === 0) throw new BadInput(`There is no session ${id}${from ? ` at or below ${from}` : ""}.`);
  if (fitting.length > 1) {
    const lines = fitting.slice(0, 8).map(({ item }) => `${item.id} in ${item.folder}`);
    throw new BadInput(`Several sessions fit ${id}. Give the whole id, or add --from:\n${lines.join("\n")}`);
  }
  const [{ survey, item: { folder } }] = fitting;
  for (const { item: parent } of fitting) {
    fitting.push(
      ...sessions.filter((other) =>
        other.survey === survey && other.item.parent === parent.id && other.item.folder === folder &&
        !fitting.includes(other)
      ),
    );
  }
  // With no folder on record there is no path to translate.
  return {
    from: folder || to,
    to,
    held: fitting.filter(({ item }) => folder !== to || wrongKeyOf(item)),
    whole: false,
  };
}

/**
 * All history at and below a path, as a selection for each folder that has a counterpart at the target. What is in use where
 * it is, or is another project's, stays. So do the folders in `except`.
 */
export function selectFolders(
  transaction: Transaction,
  index: HistoryIndex,
  { from, to, except = [] }: { from: string; to: string; except?: readonly string[] },
): Selection[] {
  const { registry, claims, context: { platform: { spelling } } } = transaction;
  const placeOf = (folder: string) => spelling.rebase(folder, from, to);
  const excepted = new Set(except.flatMap(index.below));
  const below = index.below(from).filter((holding) => !excepted.has(holding));
  if (!below.some(({ item }) => isHistory(item)) && registry.at(from).length === 0) {
    throw new BadInput(`No agent has history at or below ${from}. See aht orphans.`);
  }
  if (from === to) return [{ from, to, held: below.filter(({ item }) => wrongKeyOf(item)), whole: false }];

  const tracked = [...registry.projects.values()].map(({ real_path }) => real_path);
  const roots = new Set([
    ...isRepository(to) || registry.at(to).length > 0 ? [from] : [],
    ...tracked.filter((path) => spelling.contains(from, path) && !except.includes(path)),
    ...below.filter(({ item }) => isHistory(item)).map(({ item }) => item.folder),
  ].filter((folder) => isFolder(placeOf(folder))));
  // Where nothing below has a counterpart, the path was named for all of it.
  if (roots.size === 0) roots.add(from);
  const selections = new FolderIndex<Selection>(spelling);
  for (const root of roots) selections.set(root, { from: root, to: placeOf(root), held: [], whole: true });

  const { places, claimed } = index;
  // The subfolders of a folder that has moved go with it even if they were deleted. Those of one that stays do not.
  const stillThere = isFolder(from);
  const inward = spelling.contains(from, to) && !spelling.same(from, to);
  function reasonToStay({ survey, item }: Holding): string | undefined {
    const claim = claimed.get(keyOf(survey.nameOf(item)));
    const owner = places.around(item.folder)?.root ?? from;
    if (claim && !claims.lastSeen.has(claim.project)) return "";
    if (claim) {
      return claims.lastSeen.get(claim.project) === placeOf(claim.root) ? "" : "its project has moved elsewhere";
    }
    if (inward && spelling.contains(to, item.folder)) return "";
    if (!spelling.contains(owner, from) && isFolder(owner)) return "it is a project of its own";
    const homeless = !selections.around(item.folder) || (stillThere && !isFolder(placeOf(item.folder)));
    return homeless ? `there is no ${placeOf(item.folder)}` : undefined;
  }
  for (const [folder, held] of Map.groupBy(below, ({ item }) => item.folder)) {
    for (const [reason, group] of Map.groupBy(held, reasonToStay)) {
      const sessions = group.filter(({ item }) => "id" in item).length;
      if (reason === undefined) { for (const holding of group) selections.around(folder)!.held.push(holding); }
      else if (reason && group.some(({ item }) => isHistory(item))) {
        transaction.note(`The history of ${folder} (${count(sessions, "session")}) stays: ${reason}.`);
      }
    }
  }
  return [...new Set(roots.values().map((root) => selections.at(root)!))];
}
