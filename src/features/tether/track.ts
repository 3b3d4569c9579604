import { isAbsolute } from "node:path";
import { DEFAULT_AGENT } from "../../agents/mod.ts";
import { checkoutAround } from "../../agents/shared/checkouts.ts";
import { attempt, messageOf, Refused } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { compareText, count } from "../../base/text.ts";
import { realPath } from "../../base/typed_path.ts";
import { keyOf } from "../../projects/claims.ts";
import type { Context } from "../../projects/context.ts";
import {
  identityOf,
  MARKER_FOLDERS,
  needsMarker,
  newProjectId,
  readMarker,
  writeMarker,
} from "../../projects/markers.ts";
import type { NewlyTracked } from "../../projects/operations.ts";
import { countFor, orphanedFolders } from "../../projects/orphans.ts";
import { isHistory, Owners, storeNames } from "../../projects/owners.ts";
import { presenceOf } from "../../projects/presence.ts";
import { isOffLimits, requireProject, walkFolders, watchRoots } from "../../projects/roots.ts";
import { type Survey, surveyStores } from "../../projects/stores.ts";
import { transact, type Transaction } from "../../projects/transaction.ts";
import { detect } from "./detect.ts";

export interface Tracked {
  uuid: string;
  real: string;
  /** `elsewhere`: its marker is that of a project at another path, so it is a move or a copy. */
  status: "new" | "already" | "elsewhere";
}

/**
 * Marks and tracks a folder, under the id that it has or provably had. An empty one is tracked by its identity and gets
 * its marker later, unless `evenIfEmpty`. Throws if the marker cannot be written.
 */
export function track(transaction: Transaction, folder: string, { evenIfEmpty = false } = {}): Tracked {
  const { registry, options } = transaction;
  const marker = readMarker(folder);
  const identity = identityOf(folder);
  const known = marker ??
    (identity && registry.projects.entries().find(([, project]) => project.identity === identity)?.[0]) ??
    takeOverAsClone(transaction, folder);
  const uuid = known ?? newProjectId();
  const registered = registry.projects.get(uuid)?.real_path;
  if (registered !== undefined && registered !== folder) return { uuid, real: folder, status: "elsewhere" };
  // Also for a marker in the old place, which is often committed and so inherited by every clone.
  const lacksMarker = !stat(`${folder}/.aht/.project-id`)?.size;
  if (options.apply && lacksMarker && (evenIfEmpty || needsMarker(folder))) writeMarker(folder, uuid);
  if (registered === undefined) registry.place(uuid, folder);
  return { uuid, real: folder, status: registered === undefined ? "new" : "already" };
}

/** Gives a new clone the id of the project that was deleted at its path, if there is one. */
function takeOverAsClone(transaction: Transaction, folder: string): string | undefined {
  const { registry, context } = transaction;
  const atPath = registry.at(folder);
  if (atPath.length === 0) return undefined;
  const uuid = detect(context, transaction, { projects: atPath }).recloned.find((id) => atPath.includes(id));
  if (uuid) registry.replace(uuid, folder);
  return uuid;
}

/** Like `track`, and adds what a rollback needs to `records` if the folder was not tracked before. */
function trackOnRecord(
  transaction: Transaction,
  folder: string,
  records: NewlyTracked[],
  evenIfEmpty: boolean,
): Tracked {
  const marker = readMarker(folder);
  const forgotten = isForgotten(transaction, folder);
  const tracked = track(transaction, folder, { evenIfEmpty });
  if (tracked.status === "new") records.push({ uuid: tracked.uuid, marked: marker === undefined, forgotten });
  return tracked;
}

/** Tracks one folder, whether or not it has history. It is no operation where it is only a step of another. */
export async function tag(
  context: Context,
  folder: string,
  apply: boolean,
  { asOperation = false, spareEmpty = false } = {},
): Promise<Tracked & { applied: boolean }> {
  const [tracked] = await tagFolders(context, [folder], { apply, asOperation, spareEmpty });
  return { ...tracked, applied: apply };
}

/** Tracks all of the folders. Throws Refused, and tracks none, if one is a move or a copy. */
export async function tagFolders(
  context: Context,
  folders: readonly string[],
  { apply, asOperation, spareEmpty }: { apply: boolean; asOperation: boolean; spareEmpty?: boolean },
): Promise<Tracked[]> {
  for (const folder of folders) requireProject(context, folder);
  // A dry run refuses a later folder before the first gets its marker.
  if (apply && folders.length > 1) await tagFolders(context, folders, { apply: false, asOperation });
  return await transact(context, { apply }, (transaction) => {
    const records: NewlyTracked[] = [];
    const tracked = folders.map((folder) => trackOnRecord(transaction, folder, records, !spareEmpty));
    for (const project of tracked) refuseIfElsewhere(transaction, project);
    const added = tracked.filter(({ status }) => status === "new").map(({ real }) => real);
    if (asOperation && added.length > 0) {
      transaction.describe({ kind: "tag", title: `Track ${added.join(", ")}`, tracked: records });
    }
    return tracked;
  });
}

function refuseIfElsewhere({ registry }: Transaction, { uuid, real, status }: Tracked): void {
  if (status !== "elsewhere") return;
  const project = registry.projects.get(uuid)!;
  const what = presenceOf(uuid, project) === "present" ? "is a copy of" : "has moved from";
  throw new Refused(`${real} ${what} ${project.real_path}. Run aht reconcile to deal with its history.`);
}

export interface AdoptOptions {
  apply: boolean;
  /** Searched for markers, instead of the watch roots. */
  roots?: readonly string[];
  /** Take only folders at or below these. */
  only?: readonly string[];
  /** Give an empty folder no marker yet. Only for where a hook or the watcher will mark it later. */
  spareEmpty?: boolean;
  /** The user has asked for just this, so `aht rollback` takes it back. */
  asOperation?: boolean;
}

export interface Adopted {
  applied: boolean;
  planned: { real: string; uuid: string; stores: Record<string, string>; sessions: number }[];
  adopted: number;
  already: number;
  /** Folders that carry another project's marker: `aht reconcile` deals with them. */
  moved_or_copied: string[];
  failed: { real: string; error: string }[];
  /** Folders that have history and no longer exist: for all agents, and for Claude Code. */
  orphans: number;
  orphans_claude: number;
  notes: string[];
}

/** Tracks every existing folder that has history, and every marked folder below the roots. */
export function adopt(context: Context, options: AdoptOptions): Promise<Adopted> {
  const { apply, roots = watchRoots(context).roots } = options;
  return transact(context, { apply }, async (transaction) => {
    const walked = new Map(walkFolders(context, roots, { depth: context.settings.scan_max_depth }));
    // Some agents file history under a hash, which only a folder's own path can be matched against.
    const surveys = await surveyStores(context, transaction, [...walked.keys()]);
    const { tracked, failed } = trackAll(transaction, candidatesIn(transaction, walked, surveys, options), options);
    const having = (wanted: Tracked["status"]) => tracked.filter(({ status }) => status === wanted);

    const holdings = new Owners(transaction, context.platform.spelling).holdings(surveys);
    const planned = having("new").map(({ real, uuid }) => {
      const held = holdings.get(uuid) ?? [];
      const stores = storeNames(held, real);
      transaction.registry.projects.get(uuid)!.stores = stores;
      if (apply) context.log.write("info", `Tracking ${real}`);
      return { real, uuid, stores, sessions: held.filter(({ item }) => "id" in item).length };
    });
    const orphans = orphanedFolders(context, holdings.get(undefined));
    return {
      applied: apply,
      planned,
      adopted: apply ? planned.length : 0,
      already: having("already").length,
      moved_or_copied: having("elsewhere").map(({ real }) => real),
      failed,
      orphans: orphans.size,
      orphans_claude: countFor(orphans, DEFAULT_AGENT.name),
      notes: surveys.flatMap(({ problems }) => problems),
    };
  });
}

/** A folder, and the other paths that history names it by. */
type Candidate = [folder: string, aliases: string[]];

function candidatesIn(
  transaction: Transaction,
  walked: Map<string, Deno.DirEntry[]>,
  surveys: Survey[],
  { only }: AdoptOptions,
): Candidate[] {
  const { context } = transaction;
  const isMarked = (folder: string) =>
    walked.get(folder)!.some(({ name }) => MARKER_FOLDERS.includes(name)) && attempt(() => readMarker(folder));
  const marked = walked.keys().filter(isMarked).map((folder): Candidate => [folder, []]);
  return [...new Map([...marked, ...foldersWithHistory(transaction, surveys)])]
    .filter(([folder]) => only?.some((chosen) => context.platform.spelling.contains(chosen, folder)) ?? true)
    .filter(([folder]) => !isOffLimits(context, folder) && !isForgotten(transaction, folder))
    .sort(([a], [b]) => compareText(a, b));
}

function trackAll(
  transaction: Transaction,
  candidates: Candidate[],
  { spareEmpty, asOperation }: AdoptOptions,
): { tracked: Tracked[]; failed: Adopted["failed"] } {
  const tracked: Tracked[] = [];
  const failed: Adopted["failed"] = [];
  const records: NewlyTracked[] = [];
  for (const [folder, aliases] of candidates) {
    try {
      const result = trackOnRecord(transaction, folder, records, !spareEmpty);
      const project = transaction.registry.projects.get(result.uuid)!;
      if (result.status !== "elsewhere" && aliases.length > 0) {
        project.aliases = [...new Set([...project.aliases ?? [], ...aliases])];
      }
      tracked.push(result);
    } catch (error) {
      failed.push({ real: folder, error: messageOf(error) });
    }
  }
  if (asOperation && records.length > 0) {
    transaction.describe({ kind: "adopt", title: `Track ${count(records.length, "folder")}`, tracked: records });
  }
  return { tracked, failed };
}

/** Each existing folder that history names, with the other spellings and links that it is named by. */
function foldersWithHistory({ claims }: Transaction, surveys: Survey[]): Map<string, string[]> {
  const claimed = claims.byItem();
  const items = surveys.flatMap((survey) => survey.items.filter((item) => !claimed.has(keyOf(survey.nameOf(item)))));
  const named = new Set(items.map(({ folder }) => folder));
  const folders = new Map<string, string[]>();
  for (const recorded of new Set(items.filter(isHistory).map(({ folder }) => folder))) {
    const folder = attempt(() => recorded && isAbsolute(recorded) && stat(recorded)?.isDirectory && realPath(recorded));
    if (!folder) continue;
    folders.set(folder, [...folders.get(folder) ?? [], ...folder === recorded ? [] : [recorded]]);
    // Agents keep a subfolder's settings under its git root, which must be tracked for them to follow.
    const checkout = checkoutAround(folder);
    if (checkout && named.has(checkout) && !folders.has(checkout)) folders.set(checkout, []);
  }
  return folders;
}

/** Whether the user has told aht to leave a folder alone. It may have lost its marker since. */
export function isForgotten({ registry }: Pick<Transaction, "registry">, folder: string): boolean {
  if (registry.forgotten.size === 0) return false;
  const marker = attempt(() => readMarker(folder));
  if (marker !== undefined) return registry.forgotten.has(marker);
  return registry.forgotten.values().some((entry) =>
    entry?.identity ? entry.identity === identityOf(folder) : entry?.real_path === folder
  );
}
