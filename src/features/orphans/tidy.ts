import type { Context } from "../../projects/context.ts";
import { presenceOf } from "../../projects/presence.ts";
import { loadState } from "../../projects/state.ts";
import type { BindRequest } from "./bind.ts";
import { isFolder, type Orphan } from "./find.ts";
import { listOrphans, type MatchOptions, type Orphans } from "./match.ts";

export interface Untidy extends Orphans {
  /** Tracked projects whose folder is not at its path. */
  gone: { uuid: string; real_path: string }[];
  /** Folders that are registered under several ids. */
  duplicates: { real_path: string; uuids: string[] }[];
}

/** Everything that waits for a decision. It changes nothing. */
export async function findUntidy(context: Context, options: MatchOptions): Promise<Untidy> {
  const projects = [...loadState(context).registry.projects];
  const { spelling } = context.platform;
  const byPath = Map.groupBy(projects, ([, { real_path }]) => spelling.key(real_path));
  return {
    ...await listOrphans(context, options),
    gone: projects.filter(([id, project]) => presenceOf(id, project) === "absent" && !isFolder(project.real_path))
      .map(([uuid, { real_path }]) => ({ uuid, real_path })),
    duplicates: [...byPath.values()].filter(({ length }) => length > 1)
      .map((group) => ({ real_path: group[0][1].real_path, uuids: group.map(([id]) => id) })),
  };
}

/** The request that attaches one orphan, and leaves the others below it to their own decisions. */
export function requestFor(context: Context, orphan: Orphan, to: string, orphans: readonly Orphan[]): BindRequest {
  const from = orphan.orig_path;
  const { spelling } = context.platform;
  const except = orphans.map(({ orig_path }) => orig_path).filter((path) =>
    !spelling.same(path, from) && spelling.contains(from, path)
  );
  return { from, to, except };
}

/** The requests that join split histories. Where these belong is on record, so they are no guess. */
export function joins(context: Context, orphans: readonly Orphan[]): BindRequest[] {
  const isOnRecord = (reason: string) => reason === "same-folder" || reason === "lineage";
  return orphans.filter(({ kind, candidates: [best] }) => kind === "split" && best?.reasons.some(isOnRecord))
    .map((orphan) => requestFor(context, orphan, orphan.candidates[0].path, orphans));
}
