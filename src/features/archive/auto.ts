import { attempt } from "../../base/errors.ts";
import { mtimeOf, stat } from "../../base/files.ts";
import { DAY, HOUR, localTime, MINUTE } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import {
  attemptFile,
  backupFolder,
  type BeyondHealing,
  inArchive,
  lastRunFile,
  readSummary,
  type Vanished,
} from "./layout.ts";
import { disconnectedFolders } from "./location.ts";

// Hooks and `status` load this file, so it opens no snapshot and imports none of the archive's machinery.

const RETRY_AFTER = 15 * MINUTE;
const NEWS_FOR = 7 * DAY;

export interface BackupStatus {
  enabled: boolean;
  interval_hours: number;
  keep: number;
  dir: string;
  /** Local time. */
  last_run: string | null;
  projects: number;
  snapshots: number;
  bytes: number;
  /** Set for a week after many sessions left their stores at once. */
  vanished: Vanished | null;
  beyond_healing: BeyondHealing | null;
  /** What the last backup could not read, a sentence each. */
  not_backed_up: string[];
  /** `backup_dir`, or a former one that still has backups, if its disk is not connected. */
  not_connected: string[];
}

export function backupStatus(context: Context): BackupStatus {
  const { settings } = context;
  const summary = readSummary(context);
  const { projects = 0, snapshots = 0, bytes = 0, vanished } = summary ?? {};
  const lastRun = timeOf(lastRunFile(context));
  return {
    enabled: settings.backup_enabled,
    interval_hours: settings.backup_interval_hours,
    keep: settings.backup_keep,
    dir: backupFolder(context),
    last_run: lastRun ? localTime(lastRun) : null,
    projects,
    snapshots,
    bytes,
    vanished: vanished && context.now() - vanished.at < NEWS_FOR ? vanished : null,
    beyond_healing: summary?.beyond_healing ?? null,
    not_backed_up: summary?.not_backed_up ?? [],
    not_connected: disconnectedFolders(context),
  };
}

/**
 * Whether to start `aht backup --auto`: the interval has passed, damage was found, or an agent's program has changed,
 * since a new version may convert or clean its store. Not while such a pass runs, nor right after one has failed.
 */
export function backupIsDue(context: Context): boolean {
  const { settings, env } = context;
  const within = (span: number, path: string) => Math.abs(context.now() - timeOf(path)) < span;
  if (!settings.backup_enabled || env.AHT_NO_BACKUP || within(RETRY_AFTER, attemptFile(context))) return false;
  if (timeOf(inArchive(context, "damaged.json")) > timeOf(lastRunFile(context))) return true;
  const programs = readSummary(context)?.programs;
  return !programs || !within(settings.backup_interval_hours * HOUR, lastRunFile(context)) ||
    Object.values(programs).some(([path, stamp]) => programStamp(path) !== stamp);
}

/** Changes when a program is replaced, or its link leads to another version. */
export function programStamp(path: string): string | undefined {
  const info = attempt(() => stat(path));
  return info && `${info.ino}:${info.size}:${mtimeOf(info)}`;
}

function timeOf(path: string): number {
  const info = attempt(() => stat(path));
  return info ? mtimeOf(info) : 0;
}
