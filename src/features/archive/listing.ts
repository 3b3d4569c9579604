import { compareText } from "../../base/text.ts";
import { localTime } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { loadState } from "../../projects/state.ts";
import { type Entry, sessionIdOf } from "./entries.ts";
import { backupFolder } from "./layout.ts";
import { inScope, type Scope } from "./pass.ts";
import { unreadNotes } from "./unread.ts";
import { Archive, projectKey } from "./snapshots.ts";
import { zipBackups } from "./zip/original.ts";

export interface SnapshotRow {
  stamp: string;
  /** Local time. */
  created_at: string | null;
  /** `zip` for a backup of the original aht, whose sessions are not counted. */
  format: "archive" | "zip";
  backends: string[];
  sessions: number | null;
  files: number | null;
  /** Before compression. */
  bytes: number | null;
}

export interface ListedProject {
  /** What `--uuid` takes: the project's id, or a name of that form for a folder that is not tracked. */
  uuid: string;
  real_path: string;
  /** Newest first. */
  snapshots: SnapshotRow[];
  /** The sessions that only the archive had at the last backup. */
  only_archived: { agent: string; session: string; updated: string }[];
}

/** Every project's snapshots, with the original aht's zip backups. */
export function listBackups(
  context: Context,
  scope?: Scope,
): { dir: string; projects: ListedProject[]; notes: string[] } {
  const archive = new Archive(context);
  const { registry } = loadState(context);
  const projects = new Map<string, ListedProject>();
  const rowOf = (key: string, project: string | undefined, recorded: string) => {
    const uuid = project ?? key;
    const folder = registry.projects.get(uuid)?.real_path ?? recorded;
    if (!inScope(context, scope, { key, project, folder })) return undefined;
    return projects.get(uuid) ??
      projects.set(uuid, { uuid, real_path: folder, snapshots: [], only_archived: [] }).get(uuid);
  };
  for (const { key, project, folder, entries } of archive.latestSnapshots()) {
    const row = rowOf(key, project, folder);
    if (!row) continue;
    row.snapshots = [...archive.snapshots([key]).map(({ stamp, at, entries }) => describe(stamp, at, entries))];
    row.only_archived = entries.flatMap(({ agent, item, state }) =>
      state === "gone" && "id" in item ? [{ agent, session: item.id, updated: localTime(item.updated) }] : []
    );
  }
  for (
    const { project, folder = "", stamp, created_at = null, backends = [], files = null, bytes = null } of zipBackups(
      context,
    )
  ) {
    rowOf(projectKey(project, folder), project, folder)?.snapshots
      .push({ stamp, created_at, format: "zip", backends, sessions: null, files, bytes });
  }
  return {
    dir: backupFolder(context),
    projects: [...projects.values()].sort((a, b) => compareText(a.real_path, b.real_path)),
    notes: unreadNotes(
      context,
      (key) => inScope(context, scope, { key, folder: registry.projects.get(key)?.real_path ?? "" }),
    ),
  };
}

function describe(stamp: string, at: number, all: Entry[]): SnapshotRow {
  const entries = all.filter(({ state }) => !state || state === "gone");
  const files = entries.flatMap(({ files }) => files);
  return {
    stamp,
    created_at: localTime(at),
    format: "archive",
    backends: [...new Set(entries.map(({ agent }) => agent))],
    sessions: entries.filter(sessionIdOf).length,
    files: files.length,
    bytes: files.reduce((sum, { size }) => sum + size, 0),
  };
}
