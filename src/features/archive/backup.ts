import { programOf } from "../../agents/shared/abilities.ts";
import { attempt } from "../../base/errors.ts";
import { discard, writeAtomic } from "../../base/files.ts";
import { findProgram } from "../../base/programs.ts";
import type { Progress } from "../../base/progress.ts";
import { byteSize, compareText, count } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { loadState } from "../../projects/state.ts";
import { type Survey, surveyStores } from "../../projects/stores.ts";
import { backupIsDue, programStamp } from "./auto.ts";
import { lockArchive, openForChange, summarise, tryLockArchive } from "./change.ts";
import { salvagePacks, storedBytes } from "./content/upkeep.ts";
import { attemptFile, backupFolder, lastRunFile, readSummary, type Summary, type Vanished } from "./layout.ts";
import { archiveLineage } from "./lineage.ts";
import { inScope, type Pass, pass, type ProjectBackup, type Scope } from "./pass.ts";
import { awaitsMending, freeUnused, retireDamagedSnapshots, thin } from "./prune.ts";

/** Fewer than this is a user who tidies up, and not worth a notice. */
const MANY = 10;
const MOST_PASSES = 6;

export interface BackupOptions {
  scope?: Scope;
  progress?: Progress;
  /** Called when another backup has to end first. */
  onWait?: () => void;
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
  /** Something that is in a store could not be backed up. */
  failed: boolean;
  notes: string[];
}

/** Backs up every session that aht can see, or those in a scope. It waits for another backup that is running. */
export async function backup(context: Context, options: BackupOptions = {}): Promise<BackedUp> {
  using _lock = await lockArchive(context, options.onWait);
  return await run(context, options);
}

/** Backs up if that is due and no other process is at it; otherwise it gives nothing, at once. */
export async function backupIfDue(context: Context, options: BackupOptions = {}): Promise<BackedUp | undefined> {
  if (!backupIsDue(context)) return undefined;
  const noteAttempt = () => writeAtomic(attemptFile(context), "", { durable: false });
  try {
    using lock = await tryLockArchive(context);
    if (!lock || !backupIsDue(context)) return undefined;
    noteAttempt();
    return await run(context, options);
  } catch (error) {
    attempt(noteAttempt);
    throw error;
  }
}

async function run(context: Context, { scope, progress }: BackupOptions): Promise<BackedUp> {
  const archive = openForChange(context), mending = awaitsMending(archive), state = loadState(context);
  await salvagePacks(archive.content);
  let surveys = await surveyStores(context, state);
  let outcome = await pass(context, archive, { state, surveys, scope, progress });
  // A relink or an agent may have moved a file from under the pass. An error that lasts is the same the next time.
  for (let passes = 1, before = ""; passes < MOST_PASSES; passes++) {
    const errors = outcome.projects.flatMap(({ errors }) => errors).join("\n");
    if (errors === "" || errors === before) break;
    before = errors;
    const state = loadState(context);
    surveys = await surveyStores(context, state);
    outcome = joined(outcome, await pass(context, archive, { state, surveys, scope, progress }));
  }
  archiveLineage(context);
  retireDamagedSnapshots(archive);
  const pruned = thin(context, archive, archive.latestSnapshots().filter((latest) => inScope(context, scope, latest)));
  const notes = [
    ...surveys.flatMap(({ problems }) => problems),
    ...pruned > 0 || (mending && !scope) ? await freeUnused(archive) : [],
  ];

  const { projects, written, vanished: left } = outcome;
  const vanished = { at: context.now(), sessions: left.length, agents: [...new Set(left.map(({ agent }) => agent))] };
  const many = left.length >= MANY,
    failed = surveys.some(({ error }) => error) || projects.some(({ errors }) => errors.length > 0);
  const { bytes } = summarise(context, archive, {
    ...many ? { vanished } : {},
    ...scope ? {} : { programs: programsOf(context, surveys) },
  });
  if (!scope) {
    writeAtomic(lastRunFile(context), "", { durable: false });
    discard(attemptFile(context));
  }

  const changed = projects.filter(({ status }) => status === "backed-up").length;
  context.log.write(
    changed > 0 ? "info" : "debug",
    `Backed up ${count(changed, "project")}, adding ${byteSize(written)}`,
  );
  for (const error of projects.flatMap(({ errors }) => errors)) context.log.write("error", `Not backed up: ${error}`);
  if (many) {
    context.log.write("warn", `${left.length} sessions have left their stores. aht restore --all brings them back.`);
  }
  return {
    dir: backupFolder(context),
    projects: projects.sort((a, b) => compareText(a.real_path, b.real_path)),
    added_bytes: written,
    bytes,
    pruned,
    vanished: left.length > 0 ? { ...vanished, many } : null,
    failed,
    notes,
  };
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

/** Thins the snapshots to `backup_keep`, and frees what only those needed. */
export async function prune(context: Context, { scope, onWait }: BackupOptions = {}): Promise<Pruned> {
  using _lock = await lockArchive(context, onWait);
  const archive = openForChange(context), before = storedBytes(archive.content);
  const pruned = thin(context, archive, archive.latestSnapshots().filter((latest) => inScope(context, scope, latest)));
  const notes = await freeUnused(archive, { thorough: true }), { bytes } = summarise(context, archive);
  return { pruned, freed_bytes: Math.max(0, before - bytes), bytes, notes };
}
