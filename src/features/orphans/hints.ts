import { dirname } from "node:path";
import { checkoutAround, isRepository } from "../../agents/shared/checkouts.ts";
import { PathMap } from "../../base/path_map.ts";
import { ancestry } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { mainCheckoutOf, worktreesOf } from "../../projects/git.ts";
import { lineageFile, readLineage } from "../../projects/lineage.ts";
import { readOperations } from "../../projects/operations.ts";
import type { State } from "../../projects/state.ts";
import { asHistory, type Survey } from "../../projects/stores.ts";
import { detect } from "../tether/detect.ts";
import { type Found, isFolder } from "./find.ts";
import type { Hint } from "./ranking.ts";

/** What leaves no doubt outweighs all likeness. */
const POINTS = { certain: 20, sameKey: 5, sameSessions: 5, parent: 0.25, ownHistory: -1 };

const letters = (path: string): string => path.replace(/[^A-Za-z0-9]+/g, "").toLowerCase();

/** Gives what aht's records, git's and the other history say about where an orphan belongs. */
export function hintsFor(
  context: Context,
  state: State,
  surveys: readonly Survey[],
  listings: Map<string, Deno.DirEntry[]>,
  orphans: readonly Found[],
): (found: Found) => Hint[] {
  const { spelling } = context.platform;
  const folders = [...listings.keys()];
  const moves = orphans.some(({ orphan }) => orphan.uuid) ? detect(context, state, { places: folders }).moves : [];
  const marked = new PathMap(moves.filter(({ within }) => !within), spelling);
  const alike = Map.groupBy(folders, letters);
  const whereItWent = lineageOf(context, alike);
  const checkouts = folders.filter((folder) => listings.get(folder)!.some(({ name }) => name === ".git"));
  const mainOf = new Map(checkouts.flatMap((main) => worktreesOf(main).map((worktree) => [worktree, main] as const)));
  const living = [...Map.groupBy(surveys.flatMap(({ history }) => history.sessions), ({ folder }) => folder)]
    .filter(([folder]) => listings.has(folder));
  const byId = Map.groupBy(living.flatMap(([, sessions]) => sessions), ({ id }) => id);
  const firstUse = living.map(([folder, sessions]) =>
    [folder, sessions.reduce((first, { began }) => Math.min(first, began), Infinity)] as const
  );

  return (found) => {
    const { orphan: { orig_path: path, orig_exists, last_activity }, held } = found;
    if (orig_exists) return [[path, POINTS.certain, "same-folder"]];
    const { sessions } = asHistory(held.map(({ item }) => item));
    const sameKey = (folder: string) =>
      held.some(({ survey }) => survey.keys(folder).some((key) => key === found.orphan.store));
    const twins = new Set(sessions.flatMap(({ id }) => byId.get(id) ?? []).map(({ folder }) => folder));
    const main = ancestry(path).map((folder) => mainOf.get(folder)).find(Boolean) ?? holderOfWorktree(path);
    const each = (folders: Iterable<string | undefined>, points: number, reason: string) =>
      [...folders].flatMap((folder): Hint[] => folder && isFolder(folder) ? [[folder, points, reason]] : []);
    return [
      ...each([marked.apply(path)], POINTS.certain, "marker"),
      ...each([whereItWent(found)], POINTS.certain, "lineage"),
      ...each([main], POINTS.sameKey, "worktree-of"),
      ...each(alike.get(letters(path))?.filter(sameKey) ?? [], POINTS.sameKey, "exact-encode"),
      ...each(twins, POINTS.sameSessions, "same-sessions"),
      ...each([checkoutAround(dirname(path))].filter((folder) => folder !== context.home), POINTS.parent, "parent"),
      // A folder that was worked in while the orphan's still was, is another folder.
      ...firstUse.filter(([folder, at]) => at < (last_activity ?? 0) * 1000 && !twins.has(folder) && folder !== main)
        .map(([folder]): Hint => [folder, POINTS.ownHistory, "own-history"]),
    ];
  };
}

/** Agents put their worktrees in a folder of this name in the checkout, and git forgets them when they are removed. */
function holderOfWorktree(path: string): string | undefined {
  const holder = ancestry(dirname(path)).find((folder) => /[\\/][._]?worktrees$/.test(folder));
  const checkout = holder && [dirname(holder), dirname(dirname(holder))].find(isRepository);
  return checkout && (mainCheckoutOf(checkout) ?? checkout);
}

/**
 * Follows folder state through the moves that aht has made. An agent can write to the old place again, as Claude Code
 * does with memory, and then only the key is known. Sessions that a move left behind are another folder's.
 */
function lineageOf(context: Context, alike: Map<string, string[]>): (found: Found) => string | undefined {
  const { spelling } = context.platform;
  const undone = new Set(
    readOperations(context).filter(({ kind, rolled_back_by, bound }) =>
      kind === "rollback" || rolled_back_by || bound?.some(({ partial }) => partial)
    ).map(({ id }) => id),
  );
  const moves = readLineage(lineageFile(context.dataFolder))
    .filter(({ kind, from, to, operation }) => kind === "move" && from !== to && !undone.has(operation!));
  const today = (index: number) =>
    moves.slice(index + 1).filter(({ operation }) => operation !== moves[index].operation).reduce(
      (place, { from, to }) => spelling.contains(from, place) ? spelling.rebase(place, from, to) : place,
      moves[index].to,
    );
  const starts = moves.map(({ from }) => letters(from));
  return ({ orphan: { orig_path: path, sessions }, held: [{ survey }] }) => {
    const spelled = letters(path);
    const keyOf = (folder: string) => survey.keys(folder)[0] ?? folder;
    for (let i = sessions > 0 ? -1 : moves.length - 1; i >= 0; i--) {
      if (!spelled.startsWith(starts[i])) continue;
      const place = today(i);
      const folder = alike.get(letters(place) + spelled.slice(starts[i].length))?.find((folder) =>
        spelling.contains(place, folder) && keyOf(spelling.rebase(folder, place, moves[i].from)) === keyOf(path)
      );
      if (folder) return folder;
    }
  };
}
