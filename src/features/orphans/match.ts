import { dirname } from "node:path";
import { attempt, messageOf } from "../../base/errors.ts";
import { list } from "../../base/files.ts";
import { ancestry } from "../../base/typed_path.ts";
import { isInTrash } from "../../platform/disks.ts";
import type { Context } from "../../projects/context.ts";
import { isOffLimits, walkFolders, watchRoots } from "../../projects/roots.ts";
import { loadState, type State } from "../../projects/state.ts";
import { asHistory, knownFolders, type Survey } from "../../projects/stores.ts";
import { commonAncestors, type Fix } from "./ancestors.ts";
import { type Evidence, gatherEvidence, type SessionToRead } from "./evidence.ts";
import { findNamed, findOrphans, type Found, isFolder, type Orphan, surveyClosely } from "./find.ts";
import { leafOf } from "./folder_survey.ts";
import { hintsFor } from "./hints.ts";
import { FolderRanking } from "./ranking.ts";

export interface MatchOptions {
  /** Searched instead of the watch roots, the home folder and the orphans' surroundings. */
  roots?: readonly string[];
  /** The most candidates for one orphan. */
  limit?: number;
}

export interface Orphans {
  orphans: Orphan[];
  fixes: Fix[];
  /** Sessions that record no folder. Only their id can attach them. */
  unplaced: { agent: string; session: string }[];
  notes: string[];
}

const SESSIONS_READ = 30;
const USUAL_LIMIT = 8;
const FAR_BETTER = 1.5;

/** Lists orphaned history, and with `match` the folders that it may belong to. It changes nothing. */
export async function listOrphans(context: Context, match?: MatchOptions): Promise<Orphans> {
  const state = loadState(context);
  const surveys = await surveyClosely(context, state);
  const found = findOrphans(context, state, surveys);
  const notes = surveys.flatMap(({ problems }) => problems);
  const fixes = match && found.length > 0 ? (await rank(context, state, surveys, found, match, notes)).fixes : [];
  const unplaced = surveys.flatMap(({ agent, history }) =>
    history.sessions.filter(({ folder }) => !folder).map(({ id }) => ({ agent: agent.name, session: id }))
  );
  return { orphans: found.map(({ orphan }) => orphan), fixes, unplaced, notes };
}

/** The candidates for the history under one name, orphaned or not. */
export async function suggestMatches(
  context: Context,
  name: string,
  options: MatchOptions,
): Promise<Orphan & { orig_leaf: string; n_file_refs: number; notes: string[] }> {
  const state = loadState(context);
  const surveys = await surveyClosely(context, state);
  const notes: string[] = [];
  const found = findNamed(context, state, surveys, name);
  const { orphan } = found;
  const { evidence: [{ files }] } = await rank(context, state, surveys, [found], options, notes);
  return { ...orphan, orig_leaf: leafOf(orphan.orig_path), n_file_refs: files.length, notes };
}

/** Fills in the orphans' candidates, and the kinds that only those reveal. */
async function rank(
  context: Context,
  state: State,
  surveys: Survey[],
  found: Found[],
  { roots, limit = USUAL_LIMIT }: MatchOptions,
  notes: string[],
): Promise<{ fixes: Fix[]; evidence: Evidence[] }> {
  const listings = roots ? walk(context, roots) : everywhere(context, state, surveys, found);
  const hints = hintsFor(context, state, surveys, listings, found);
  const ranking = new FolderRanking([...listings.keys()], listings);
  const evidence = await evidenceOf(context, found, notes);
  ranking.prepare(evidence);
  found.forEach((one, i) => {
    const { orphan } = one;
    orphan.candidates = ranking.rank(evidence[i], { limit: Math.max(limit, USUAL_LIMIT), hints: hints(one) });
    const has = (pattern: RegExp) => orphan.candidates[0]?.reasons.some((reason) => pattern.test(reason));
    if (has(/^lineage/)) orphan.kind = "split";
    else if (has(/^worktree-of/) || (has(/^git-branch/) && has(/^own-history/))) orphan.kind = "worktree";
  });
  const orphans = found.map(({ orphan }) => orphan);
  discountTaken(orphans);
  const moved = orphans.filter(({ kind, disk_absent }) => kind === "gone" && !disk_absent);
  const fixes = commonAncestors(moved, context.platform.spelling);
  for (const { candidates } of orphans) candidates.splice(limit);
  return { fixes, evidence };
}

/** A folder that another orphan fits far better is less likely to be this one's too. */
function discountTaken(orphans: readonly Orphan[]): void {
  const firsts = orphans.filter(({ kind }) => kind === "gone").flatMap(({ candidates }) => candidates.slice(0, 1));
  const strongest = new Map(firsts.sort((a, b) => a.score - b.score).map(({ path, score }) => [path, score]));
  for (const { candidates } of orphans.filter(({ kind }) => kind === "gone")) {
    for (const candidate of candidates.filter(({ path, score }) => (strongest.get(path) ?? 0) > score * FAR_BETTER)) {
      candidate.score = Math.ceil(candidate.score * 100 / FAR_BETTER) / 100;
      candidate.reasons.push("fits-another");
    }
    candidates.sort((a, b) => b.score - a.score);
  }
}

/** Packs each store once, since that can mean opening a database. */
async function evidenceOf(context: Context, found: Found[], notes: string[]): Promise<Evidence[]> {
  const newest = found.flatMap(({ held }) =>
    held.flatMap(({ survey, item }) => "id" in item ? [{ survey, item }] : [])
      .sort((a, b) => b.item.updated - a.item.updated).slice(0, SESSIONS_READ)
  );
  const toRead: SessionToRead[] = [];
  for (const [{ agent, reader, store, history }, held] of Map.groupBy(newest, ({ survey }) => survey)) {
    try {
      const { sessions } = await reader.pack(store, history, asHistory(held.map(({ item }) => item)));
      for (const session of sessions) toRead.push({ reader, session });
    } catch (error) {
      notes.push(`${agent.label}: its sessions gave no evidence: ${messageOf(error)}`);
    }
  }
  const byFolder = Map.groupBy(toRead, ({ session }) => session.folder);
  return found.map(({ orphan: { orig_path } }) =>
    gatherEvidence(orig_path, byFolder.get(orig_path) ?? [], context.platform.spelling)
  );
}

/** Each root is walked to the full depth, and only once where they lie in each other. */
function walk(context: Context, roots: readonly string[]): Map<string, Deno.DirEntry[]> {
  const distinct = new Set(roots.filter(isFolder));
  const depth = context.settings.scan_max_depth;
  return new Map(
    distinct.values().flatMap((root) =>
      walkFolders(context, [root], { depth, seen: distinct.difference(new Set([root])) })
    ),
  );
}

function everywhere(context: Context, state: State, surveys: Survey[], found: Found[]): Map<string, Deno.DirEntry[]> {
  const { home, platform: { spelling } } = context;
  const around = found.flatMap(({ orphan }) => ancestry(orphan.orig_path).find(isFolder) ?? [])
    .filter((folder) =>
      dirname(folder) !== folder && !isOffLimits(context, folder) && !spelling.contains(home, folder)
    );
  const listings = walk(context, [...watchRoots(context).roots, ...around, home]);
  // An agent that was started in the new place reveals it, wherever that is.
  const used = surveys.flatMap(({ history }) => history.sessions.map(({ folder }) => folder));
  for (const folder of new Set([...knownFolders(state), ...used])) {
    if (!listings.has(folder) && isFolder(folder) && !isInTrash(folder)) {
      listings.set(folder, attempt(() => list(folder)) ?? []);
    }
  }
  listings.delete(home);
  return listings;
}
