import { dirname } from "node:path";
import { wrongKeyOf } from "../../agents/shared/wrong_key.ts";
import { attempt, BadInput } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { compareText } from "../../base/text.ts";
import { expandPath, realPath } from "../../base/typed_path.ts";
import { isOnAbsentDisk } from "../../platform/removable.ts";
import type { Context } from "../../projects/context.ts";
import { orphanedFolders, settledHistory } from "../../projects/orphans.ts";
import { type Holding, isHistory, Owners } from "../../projects/owners.ts";
import { presenceOf } from "../../projects/presence.ts";
import type { State } from "../../projects/state.ts";
import { asHistory, type Survey, surveyStores } from "../../projects/stores.ts";
import type { Candidate } from "./ranking.ts";

/** History that no agent offers in any folder. */
export interface Orphan {
  /** The name that an agent files it under, or the path where none has one. */
  store: string;
  orig_path: string;
  orig_exists: boolean;
  /** `split`: the rest of the history is with a known folder. `worktree`: its folder was a git worktree. */
  kind: "gone" | "split" | "worktree";
  agents: string[];
  sessions: number;
  /** The kinds of folder state, such as memory. */
  states: string[];
  bytes: number;
  /** Seconds since 1970. */
  last_activity: number | null;
  /** The tracked project that is missing with it. */
  uuid: string | null;
  /** Its disk may only be unplugged. */
  disk_absent: boolean;
  candidates: Candidate[];
}

export interface Found {
  orphan: Orphan;
  held: Holding[];
}

/** Some agents file history under a hash alone. The paths that other agents have recorded can tell whose that is. */
export async function surveyClosely(context: Context, state: State, more: readonly string[] = []): Promise<Survey[]> {
  const surveys = await surveyStores(context, state, more);
  const recorded = new Set(surveys.flatMap(({ items }) => items.map(({ folder }) => folder)));
  return recorded.delete("") ? await surveyStores(context, state, [...more, ...recorded]) : surveys;
}

/** Each folder that is gone and has history, and each whose history is partly where its agent does not look. */
export function findOrphans(context: Context, state: State, surveys: readonly Survey[]): Found[] {
  const { spelling } = context.platform;
  const history = settledHistory(state, surveys, spelling);
  const gone = orphanedFolders(context, history);
  const { places } = new Owners(state, spelling);
  const misfiled = history.filter(({ item }) => wrongKeyOf(item) && !gone.has(item.folder));
  return [...gone, ...Map.groupBy(misfiled, ({ item }) => item.folder)].map(([folder, held]) => {
    const owner = places.around(folder)?.project;
    const project = owner && state.registry.projects.get(owner);
    const uuid = gone.has(folder) && project && presenceOf(owner, project) === "absent" ? owner : null;
    return { held, orphan: { ...describe(folder, held), uuid, kind: gone.has(folder) ? "gone" : "split" } } as const;
  }).sort((a, b) => compareText(a.orphan.orig_path, b.orphan.orig_path));
}

function describe(folder: string, held: Holding[]): Orphan {
  const { sessions, folders } = asHistory(held.map(({ item }) => item));
  return {
    store: held.values().flatMap(keysOf).next().value ?? folder,
    orig_path: folder,
    orig_exists: isFolder(folder),
    kind: "gone",
    agents: [...new Set(held.map(({ survey }) => survey.agent.name))],
    sessions: sessions.length,
    states: [...new Set(folders.map(({ kind }) => kind))],
    bytes: sessions.reduce((sum, { bytes }) => sum + bytes, 0),
    last_activity: sessions.reduce((last, { updated }) => Math.max(last, updated), 0) / 1000 || null,
    uuid: null,
    disk_absent: isOnAbsentDisk(folder),
    candidates: [],
  };
}

/** The names that an item is filed under. */
function keysOf({ survey, item }: Holding): string[] {
  const misfiled = wrongKeyOf(item);
  return misfiled ? [misfiled] : survey.keys(item.folder);
}

export function isFolder(path: string): boolean {
  return attempt(() => stat(path)?.isDirectory) ?? false;
}

export function holdingsIn(surveys: readonly Survey[]): Holding[] {
  return surveys.flatMap((survey) => survey.items.map((item) => ({ survey, item })));
}

/** The history that a user means by a store's name or path, a folder's path, or a project's id. Throws BadInput. */
export function findNamed(context: Context, state: State, surveys: readonly Survey[], name: string): Found {
  const { spelling } = context.platform;
  const path = state.registry.projects.get(name)?.real_path ?? expandPath(name, context);
  const paths = [name, path, attempt(() => realPath(path)) ?? path];
  const key = surveys.some(({ store }) => spelling.same(store.root, dirname(path)))
    ? path.slice(dirname(path).length + 1)
    : name;
  const history = holdingsIn(surveys).filter(({ item }) => item.folder && isHistory(item));
  const byPath = history.filter(({ item }) => paths.some((path) => spelling.same(path, item.folder)));
  const named = byPath.length > 0 ? byPath : history.filter((holding) => keysOf(holding).includes(key));
  const folders = [...new Set(named.map(({ item }) => item.folder))];
  if (folders.length === 0) throw new BadInput(`No history is filed under ${name}. See aht orphans.`);
  if (byPath.length === 0 && folders.length > 1) {
    throw new BadInput(`${name} holds the history of several folders. Name one by its path:\n${folders.join("\n")}`);
  }
  const held = history.filter(({ item }) => item.folder === folders[0]);
  return findOrphans(context, state, surveys).find(({ orphan }) => orphan.orig_path === folders[0]) ??
    { orphan: describe(folders[0], held), held };
}
