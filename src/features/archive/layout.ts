import { join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { readText, writeAtomic } from "../../base/files.ts";
import { parseObject } from "../../base/json.ts";
import { expandPath } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";

export const FORMAT = 1;

/** `backup_dir`. The archive shares it with the zip backups of the original aht. */
export function backupFolder(context: Context): string {
  const { settings, home, env } = context;
  return settings.backup_dir ? expandPath(settings.backup_dir, { home, env, cwd: home }) : defaultBackupFolder(context);
}

export function defaultBackupFolder({ dataFolder }: Context): string {
  return join(dataFolder, "backups");
}

export function inArchive(context: Context, ...names: string[]): string {
  return join(backupFolder(context), "archive", ...names);
}

/** Its mtime is when the last pass over all projects ended. */
export function lastRunFile(context: Context): string {
  return join(backupFolder(context), ".last-run");
}

/** It holds the time up to which the rotating check has read what was due. */
export function lastCheckFile(context: Context): string {
  return join(backupFolder(context), ".last-check");
}

/** It is there while an automatic pass runs, and after one that failed. */
export function attemptFile({ dataFolder }: Context): string {
  return join(dataFolder, "cache", "backup-attempt");
}

/** Sessions that a pass found to have left their agent's store. The archive still has them. */
export interface Vanished {
  /** Milliseconds since 1970. */
  at: number;
  sessions: number;
  agents: string[];
}

/** A session or a piece of folder state of which the archive has lost a part. */
export interface DamagedItem {
  agent: string;
  /** A session's id, or else the kind of folder state. */
  session: string | null;
  state: string | null;
  folder: string;
  files: string[];
  /** The snapshots in which it is damaged. */
  stamps: string[];
}

/** Damage that neither the agents' stores nor the off-site copy could heal. */
export interface BeyondHealing {
  items: DamagedItem[];
  /** Snapshots with no sound copy. What only they listed cannot be restored. */
  snapshots: string[];
}

export function countLost(lost: BeyondHealing | null | undefined): number {
  return lost ? lost.items.length + lost.snapshots.length : 0;
}

/** `summary.json`: what `status` and hooks need, without opening the archive. No restore depends on it. */
export interface Summary {
  version: number;
  projects: number;
  snapshots: number;
  bytes: number;
  /** The name of each project's newest snapshot. */
  newest?: string[];
  /** For each agent, its program and that file's stamp at the last pass. */
  programs?: Record<string, [path: string, stamp: string]>;
  /** The last time that many went at once. */
  vanished?: Vanished;
  beyond_healing?: BeyondHealing;
  /** What the last pass over all projects could not read, a sentence each. */
  not_backed_up?: string[];
}

export function readSummary(context: Context): Summary | undefined {
  const summary = parseObject(attempt(() => readText(inArchive(context, "summary.json"))));
  const { items, snapshots } = summary?.beyond_healing ?? { items: [], snapshots: [] };
  return [items, snapshots, summary?.not_backed_up ?? []].every(Array.isArray) ? summary : undefined;
}

/** Only under the archive's lock. */
export function writeSummary(context: Context, summary: Summary): void {
  writeAtomic(inArchive(context, "summary.json"), `${JSON.stringify(summary)}\n`, { durable: false });
}
