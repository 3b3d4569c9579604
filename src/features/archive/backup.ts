import { programOf } from "../../agents/shared/abilities.ts";
import { attempt } from "../../base/errors.ts";
import { discard, writeAtomic } from "../../base/files.ts";
import { findProgram } from "../../base/programs.ts";
import type { Progress } from "../../base/progress.ts";
import { byteSize, compareText, count } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { loadSoundState } from "../../projects/transaction.ts";
import { type Survey, surveyStores } from "../../projects/stores.ts";
import { backupIsDue, programStamp } from "./auto.ts";
import { stateForBackup } from "./backup_state.ts";
import { lockArchive, openForChange, summarise, tryLockArchive } from "./change.ts";
import { checkWhatIsDue } from "./check.ts";
import { storedBytes } from "./content/upkeep.ts";
import { beyondHealing, countDamagedFiles, mendSnapshots } from "./damage.ts";
import type { Entry } from "./entries.ts";
import type { FetchLost } from "./heal.ts";
import {
  attemptFile,
  backupFolder,
  type BeyondHealing,
  countLost,
  lastRunFile,
  readSummary,
  type Summary,
  type Vanished,
} from "./layout.ts";
import { archiveLineage } from "./lineage.ts";
import { inScope, type Pass, pass, type ProjectBackup, type Scope } from "./pass.ts";
import { dropDamagedSurplus, freeUnused, surplusSnapshots, thin } from "./prune.ts";
import { Archive } from "./snapshots.ts";

/** Fewer than this is a user who tidies up, and not worth a notice. */
const MANY = 10;
const MOST_PASSES = 6;

export interface BackupOptions {
  scope?: Scope;
  progress?: Progress;
  /** Called when another backup has to end first. */
  onWait?: () => void;
  fetchLost?: FetchLost;
}

export interface BackedUp {
  dir: string;
  projects: ProjectBackup[];
  /** Compressed bytes that this backup added, and that the archive has. */
  added_bytes: number;
  bytes: number;
  /** Snapshots that were thinned. */
  pruned: number;
  /** Sessions that have left their stores since the last backup. `many` is worth telling the user of unasked. */
  vanished: (Vanished & { many: boolean }) | null;
  /** Packs and snapshots that were found damaged. All that they held is healed, but for `beyond_healing`. */
  damaged_files: number;
  beyond_healing: BeyondHealing | null;
  /** Something that is in a store could not be backed up, or new damage is beyond healing. */
  failed: boolean;
  notes: string[];
}

/** Backs up every session that aht can see, or those in a scope. It waits for another backup that is running. */
export async function backup(context: Context, options: BackupOptions = {}): Promise<BackedUp> {
  await mendRegistry(context);
  using _lock = await lockArchive(context, options.onWait);
  return await backupUnderLock(context, options);
}

/** Backs up if that is due and no other process is at it; otherwise it gives nothing, at once. */
export async function backupIfDue(context: Context, options: BackupOptions = {}): Promise<BackedUp | undefined> {
  if (!backupIsDue(context)) return undefined;
  await mendRegistry(context);
  const noteAttempt = () => writeAtomic(attemptFile(context), "", { durable: false });
  try {
    using lock = await tryLockArchive(context);
    if (!lock || !backupIsDue(context)) return undefined;
    noteAttempt();
    return await backupUnderLock(context, options);
  } catch (error) {
    attempt(noteAttempt);
    throw error;
  }
}

/** So that history is archived under its project. A registry that cannot be rebuilt stops no backup. */
async function mendRegistry(context: Context): Promise<void> {
  await loadSoundState(context).catch(() => undefined);
}

/** Backs up and heals, for the holder of the archive's lock. */
export async function backupUnderLock(context: Context, options: BackupOptions): Promise<BackedUp> {
  const { scope, progress, fetchLost } = options;
  const archive = openForChange(context);
  const knownDamage = readSummary(context)?.beyond_healing;
  const hasReadAll = !scope && checkWhatIsDue(context, archive, progress);
  const { outcome, surveys, notes: stateNotes } = await passUntilSettled(context, archive, options);
  archiveLineage(context);

  const damagedFiles = countDamagedFiles(archive);
  await mendSnapshots(archive);
  const fetchNotes = beyondHealing(archive) ? await fetchLost?.(archive) ?? [] : [];
  const thinned = thin(context, archive, archive.latestSnapshots().filter((latest) => inScope(context, scope, latest)));
  const pruned = thinned + (damagedFiles > 0 || hasReadAll ? dropDamagedSurplus(archive) : 0);
  const roomNotes = pruned > 0 || damagedFiles > 0 ? await freeUnused(archive) : [];

  const { projects, written } = outcome;
  const vanished = describeVanished(context, outcome.vanished);
  const problems = surveys.flatMap(({ problems }) => problems);
  const errors = projects.flatMap(({ errors }) => errors);
  const { bytes, beyond_healing } = summarise(context, archive, {
    ...vanished?.many ? { vanished: { at: vanished.at, sessions: vanished.sessions, agents: vanished.agents } } : {},
    ...scope ? {} : { programs: programsOf(context, surveys), not_backed_up: errors },
  });
  if (!scope) {
    writeAtomic(lastRunFile(context), "", { durable: false });
    discard(attemptFile(context));
  }
  const isNewLoss = countLost(beyond_healing) > countLost(knownDamage);
  const result: BackedUp = {
    dir: backupFolder(context),
    projects: projects.sort((a, b) => compareText(a.real_path, b.real_path)),
    added_bytes: written,
    bytes,
    pruned,
    vanished,
    damaged_files: damagedFiles,
    beyond_healing: beyond_healing ?? null,
    failed: isNewLoss || errors.length > 0 || surveys.some(({ error }) => error),
    notes: [...archive.notes, ...stateNotes, ...problems, ...fetchNotes, ...roomNotes],
  };
  logBackup(context, result, isNewLoss);
  return result;
}

/** A relink or an agent may move a file from under a pass. An error that lasts is the same the next time. */
async function passUntilSettled(
  context: Context,
  archive: Archive,
  { scope, progress }: BackupOptions,
): Promise<{ outcome: Pass; surveys: Survey[]; notes: string[] }> {
  let outcome: Pass | undefined;
  let earlierErrors = "";
  for (let passes = 1;; passes++) {
    const { state, notes } = stateForBackup(context);
    const surveys = await surveyStores(context, state);
    const next = await pass(context, archive, { state, surveys, scope, progress });
    outcome = outcome ? joined(outcome, next) : next;
    const errors = next.projects.flatMap(({ errors }) => errors).join("\n");
    if (errors === "" || errors === earlierErrors || passes === MOST_PASSES) return { outcome, surveys, notes };
    earlierErrors = errors;
  }
}

function describeVanished(context: Context, entries: readonly Entry[]): BackedUp["vanished"] {
  if (entries.length === 0) return null;
  const agents = [...new Set(entries.map(({ agent }) => agent))];
  return { at: context.now(), sessions: entries.length, agents, many: entries.length >= MANY };
}

function logBackup({ log }: Context, result: BackedUp, isNewLoss: boolean): void {
  const { projects, added_bytes, vanished, damaged_files } = result;
  const changed = projects.filter(({ status }) => status === "backed-up").length;
  log.write(changed > 0 ? "info" : "debug", `Backed up ${count(changed, "project")}, adding ${byteSize(added_bytes)}`);
  for (const error of projects.flatMap(({ errors }) => errors)) log.write("error", `Not backed up: ${error}`);
  if (vanished?.many) {
    log.write("warn", `${vanished.sessions} sessions have left their stores. aht restore --all brings them back.`);
  }
  if (damaged_files > 0) log.write("warn", `Found ${count(damaged_files, "damaged file")} in ${result.dir}`);
  if (isNewLoss) log.write("error", "Some of the backups are damaged beyond healing. aht backup --verify names them.");
}

function joined(first: Pass, second: Pass): Pass {
  const nameOf = ({ uuid, real_path }: ProjectBackup) => uuid ?? real_path;
  const before = new Map(first.projects.map((row) => [nameOf(row), row]));
  return {
    projects: second.projects.map((row) => {
      const { status, changed = 0 } = before.get(nameOf(row)) ?? {};
      return {
        ...row,
        changed: row.changed + changed,
        status: row.status === "unchanged" && (changed > 0 || status === "backed-up") ? "backed-up" : row.status,
      };
    }),
    vanished: [...first.vanished, ...second.vanished],
    written: first.written + second.written,
  };
}

/** A program that was found before counts too, since the watcher's PATH is not the shell's. */
function programsOf(context: Context, surveys: readonly Survey[]): Summary["programs"] {
  const known = readSummary(context)?.programs;
  return Object.fromEntries(surveys.flatMap(({ agent }) => {
    const path = findProgram(programOf(agent) ?? "", context.env) ?? known?.[agent.name]?.[0];
    const stamp = path && programStamp(path);
    return stamp ? [[agent.name, [path, stamp]]] : [];
  }));
}

export interface Pruned {
  pruned: number;
  freed_bytes: number;
  bytes: number;
  notes: string[];
}

/** The snapshots that `prune` would remove. */
export function planPrune(context: Context, { scope }: BackupOptions): { key: string; at: number }[] {
  const archive = new Archive(context);
  const projects = archive.latestSnapshots().filter((latest) => inScope(context, scope, latest));
  return [...surplusSnapshots(context, archive, projects)];
}

/** Thins the snapshots to `backup_keep`, and frees what only those needed. */
export async function prune(context: Context, { scope, onWait }: BackupOptions = {}): Promise<Pruned> {
  using _lock = await lockArchive(context, onWait);
  const archive = openForChange(context);
  const before = storedBytes(archive.content);
  const pruned = thin(context, archive, archive.latestSnapshots().filter((latest) => inScope(context, scope, latest)));
  const notes = await freeUnused(archive, { thorough: true });
  const { bytes } = summarise(context, archive);
  return { pruned, freed_bytes: Math.max(0, before - bytes), bytes, notes: [...archive.notes, ...notes] };
}
