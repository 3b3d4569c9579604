import { attempt } from "../../base/errors.ts";
import type { Progress } from "../../base/progress.ts";
import { localStamp } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { worktreesOf } from "../../projects/git.ts";
import { readMarker } from "../../projects/markers.ts";
import { isHistory, Owners } from "../../projects/owners.ts";
import { loadState, type State } from "../../projects/state.ts";
import { enabledAgents, type Survey } from "../../projects/stores.ts";
import { captureSoundly, type Wanted } from "./capture.ts";
import { carriedOver, type Findings } from "./carry.ts";
import { type Entry, itemKey, sessionIdOf } from "./entries.ts";
import { FORMAT } from "./layout.ts";
import { type Archive, type LatestSnapshot, projectKey, type Snapshot } from "./snapshots.ts";

/** A project by its id, and the history at and below a folder and its worktrees. */
export interface Scope {
  project?: string;
  folder?: string;
  worktrees?: string[];
}

export interface ProjectBackup {
  /** Null for a folder that is not tracked. */
  uuid: string | null;
  real_path: string;
  status: "backed-up" | "unchanged" | "no-history" | "failed";
  stamp: string | null;
  /** Sessions in the stores, and of those the ones that are new or have changed. */
  sessions: number;
  changed: number;
  errors: string[];
}

export interface Pass {
  projects: ProjectBackup[];
  /** Sessions that have left their stores since the last pass. */
  vanished: Entry[];
  written: number;
}

type Group = Pick<LatestSnapshot, "key" | "project" | "folder"> & { wanted: Wanted[] };

export function inScope({ platform }: Context, scope: Scope | undefined, latest: Omit<Group, "wanted">): boolean {
  if (!scope) return true;
  if (scope.project !== undefined && [latest.project, latest.key].includes(scope.project)) return true;
  return [scope.folder ?? [], scope.worktrees ?? []].flat().some((root) =>
    platform.spelling.contains(root, latest.folder)
  );
}

/** What a user means by a folder. A project is backed up as one, so a subfolder stands for all of it. */
export function scopeAt(context: Context, folder: string): Scope {
  const around = () => new Owners(loadState(context), context.platform.spelling).places.around(folder)?.project;
  return { folder, project: attempt(() => readMarker(folder)) ?? around(), worktrees: worktreesOf(folder) };
}

/** Writes a snapshot for each project whose history has changed. Only under the archive's lock. */
export async function pass(
  context: Context,
  archive: Archive,
  { state, surveys, scope, progress }: { state: State; surveys: Survey[]; scope?: Scope; progress?: Progress },
): Promise<Pass> {
  const { spelling } = context.platform, projects = archive.latestSnapshots();
  // Later than all before it, also when the clock has gone back.
  const at = archive.times.values().reduce((time, [newest]) => Math.max(time, newest + 1), context.now());
  const all = groupsOf(context, state, surveys, projects),
    groups = all.filter((group) => inScope(context, scope, group));
  const wanted = groups.flatMap((group) => group.wanted);
  const { entries, errors, written } = await captureSoundly(archive.content, wanted, at, progress);

  const seen = new Set(all.flatMap(({ wanted }) => wanted).map((one) => keyOf(context, one)));
  const enabled = new Set(enabledAgents(context).map(({ name }) => name));
  const unsure = surveys.filter(({ problems }) => problems.length > 0);
  const findings: Findings = {
    content: archive.content,
    spelling,
    at,
    current: Map.groupBy(entries.values(), (entry) => itemKey(entry, spelling)),
    mayRemain: (entry) =>
      seen.has(itemKey(entry, spelling)) || !enabled.has(entry.agent) || unsure.some((survey) => survey.holds(entry)),
  };

  const snapshots: Snapshot[] = [], result: Pass = { projects: [], vanished: [], written };
  for (const { key, project, folder, wanted } of groups) {
    const latest = archive.latestSnapshot(key),
      old = new Set(latest?.entries),
      current = wanted.flatMap((one) => entries.get(one) ?? []);
    const carried = await carriedOver([...old], current, folder, findings), next = [...current, ...carried];
    const changed = next.some(({ item }) => "id" in item || !item.minor) &&
      (!latest || latest.scattered || latest.folder !== folder || next.length !== old.size ||
        next.some((entry) => !old.has(entry)));
    if (changed) {
      const covers = archive.times.get(key)?.filter((time) => latest?.covers.includes(time)) ?? [];
      snapshots.push({
        version: FORMAT,
        key,
        project,
        folder,
        at,
        stamp: stampAfter(latest, at),
        covers,
        entries: next,
      });
    }
    for (const entry of carried) {
      const left = entry.state === "gone" && !old.has(entry) && !seen.has(itemKey(entry, spelling));
      if (left && sessionIdOf(entry)) result.vanished.push(entry);
    }
    const failures = wanted.filter((one) => errors.has(one)).map((one) =>
      `${one.survey.agent.label} ${"id" in one.item ? one.item.id : one.item.kind}: ${errors.get(one)}`
    );
    const status = failures.length > 0 ? "failed" : changed ? "backed-up" : latest ? "unchanged" : "no-history";
    if (project === undefined && !wanted.some(({ item }) => isHistory(item))) continue;
    const sessions = current.filter(sessionIdOf);
    result.projects.push({
      uuid: project ?? null,
      real_path: folder,
      status,
      stamp: (changed ? snapshots.at(-1) : latest)?.stamp ?? null,
      sessions: sessions.length,
      changed: sessions.filter((entry) => !old.has(entry)).length,
      errors: failures,
    });
  }
  await archive.write(snapshots);
  return result;
}

function keyOf({ platform }: Context, { survey, item, root }: Wanted): string {
  return itemKey({ agent: survey.agent.name, item, root }, platform.spelling);
}

/** Every tracked project, every other folder with history, and every project that only the archive knows. */
function groupsOf(context: Context, state: State, surveys: Survey[], projects: LatestSnapshot[]): Group[] {
  const { spelling } = context.platform, owners = new Owners(state, spelling), groups = new Map<string, Group>();
  const keys = new Map<string, string>();
  const groupOf = (project: string | undefined, folder: string): Group => {
    const name = project === undefined ? `folder ${folder}` : `project ${project}`;
    const key = keys.get(name) ?? keys.set(name, projectKey(project, folder)).get(name)!;
    return groups.get(key) ?? groups.set(key, { key, project, folder, wanted: [] }).get(key)!;
  };
  for (const project of state.registry.projects.keys()) groupOf(project, owners.folderOf(project)!);
  for (const { project, folder } of projects) groupOf(project, folder);

  const newestFirst = projects.flatMap(({ key, entries }) => entries.map((entry) => ({ key, entry })))
    .filter(({ entry }) => entry.state !== "earlier").sort((a, b) => b.entry.at - a.entry.at);
  const versions = Map.groupBy(newestFirst, ({ entry }) => itemKey(entry, spelling));
  for (const survey of surveys) {
    for (const item of survey.items) {
      const owner = owners.of(survey.nameOf(item)), root = owner?.root ?? item.folder;
      const group = groupOf(owner?.project, root), one: Wanted = { survey, item, root };
      const known = versions.get(keyOf(context, one)) ?? [];
      const own = known.find(({ key, entry }) =>
        key === group.key && survey.holds(entry) && entry.item.folder === item.folder
      );
      // Another project's entry lends its chunks, but cannot stand for this one.
      one.previous = own?.entry ?? (known[0] && { ...known[0].entry, state: "moved" });
      group.wanted.push(one);
    }
  }
  return [...groups.values()];
}

function stampAfter(latest: LatestSnapshot | undefined, at: number): string {
  const stamp = localStamp(at);
  return latest?.stamp.startsWith(stamp) ? `${stamp}-${Number(latest.stamp.slice(stamp.length + 1) || 1) + 1}` : stamp;
}
