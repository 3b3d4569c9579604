import { MINUTE } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { readMarker } from "../../projects/markers.ts";
import type { Operation } from "../../projects/operations.ts";
import { type Project, Registry } from "../../projects/registry.ts";
import { transact } from "../../projects/transaction.ts";

export interface Away {
  remote: string;
  host: string;
  since: string;
  path: string;
  agent?: string;
  session?: string;
  /** The tmux session there, and the program that runs it. */
  window?: string;
  mux?: string;
  /** Masked. */
  task?: string;
  /** Everything has arrived, and the session is still to be started. It names the summary. */
  starting?: string;
}

export interface Returned {
  from: string;
  left?: string;
  at: string;
  /** The latest session now, and the one that was handed over. */
  session?: string;
  handed_over?: string;
  agent?: string;
  updated: number;
  new: number;
  deleted: number;
  conflicts: string[];
  /** A session here has been told. */
  told: boolean;
}

export interface Mirror {
  enabled?: boolean;
  remote?: string;
  /** Seconds since 1970. */
  synced_at?: number;
  tried_at?: number;
  /** `ok`, or why the last run did nothing. */
  status?: string;
  bytes?: number;
  path?: string;
}

/** A project's entry in the registry, with the fields that a handover adds. */
export interface HandoverEntry extends Project {
  away?: Away;
  returned?: Returned;
  mirror?: Mirror;
  /** The paths from `--include`. */
  extras?: string[];
}

export function handoverEntries(registry: Registry): Map<string, HandoverEntry> {
  return registry.projects as Map<string, HandoverEntry>;
}

/** With `operation`, the change goes into the list of operations. */
export function updateEntry(
  context: Context,
  id: string,
  change: (entry: HandoverEntry) => void,
  operation?: Pick<Operation, "kind" | "title" | "irreversible">,
): Promise<void> {
  return transact(context, { apply: true }, (transaction) => {
    if (operation) transaction.describe(operation);
    const entry = handoverEntries(transaction.registry).get(id);
    if (entry) change(entry);
  });
}

/** A project on this machine. */
export interface TrackedProject {
  id: string;
  folder: string;
  entry: HandoverEntry;
}

/** The tracked project that a folder is in. One that is away outranks those inside it, which have gone with it. */
export function projectAround(
  context: Context,
  folder: string,
  outranks = (entry: HandoverEntry): unknown => entry.away,
): TrackedProject | undefined {
  const around = trackedProjects(context).filter((tracked) =>
    context.platform.spelling.contains(tracked.folder, folder)
  )
    .sort((a, b) => b.folder.length - a.folder.length);
  return around.find(({ entry }) => outranks(entry)) ?? around.find(({ id, folder }) => readMarker(folder) === id) ??
    around[0];
}

export function trackedProjects(context: Context): TrackedProject[] {
  return [...handoverEntries(new Registry(context))].map(([id, entry]) => ({ id, folder: entry.real_path, entry }));
}

export function mirrored(context: Context): TrackedProject[] {
  return trackedProjects(context).filter(({ entry }) => entry.mirror?.enabled);
}

/** The mirrors whose interval has passed. */
export function dueMirrors(context: Context): TrackedProject[] {
  const since = (context.now() - context.settings.mirror_interval_minutes * MINUTE) / 1000;
  return context.env.AHT_NO_MIRROR || Object.keys(context.settings.remotes).length === 0 ? [] : mirrored(context)
    .filter(({ entry: { away, mirror } }) => !away && (mirror!.tried_at ?? mirror!.synced_at ?? 0) <= since);
}
