import { dirname, join } from "node:path";
import * as v from "valibot";
import { messageOf } from "../../base/errors.ts";
import { discard, lstat, writeAtomic } from "../../base/files.ts";
import { sleep } from "../../base/locks.ts";
import { PathMap } from "../../base/path_map.ts";
import { mustRun, run } from "../../base/programs.ts";
import { readState } from "../../base/state_file.ts";
import { ancestry } from "../../base/typed_path.ts";
import type { Step } from "../../plan/steps.ts";
import type { Registration } from "../../platform/autostart.ts";
import { launcherName } from "../../platform/launchers.ts";
import type { Context } from "../../projects/context.ts";
import type { Transaction } from "../../projects/transaction.ts";

const FORMAT = 1;
const RETRY_MS = 500;

/** What became of one piece of the installation. */
export interface Piece {
  /** Such as "Claude Code hook". */
  piece: string;
  place: string;
  status: "added" | "updated" | "unchanged" | "removed" | "failed";
  error?: string;
}

/** The one path that hooks and the login item name. It stays the same when the program moves or is replaced. */
export function launcherOf({ dataFolder, platform }: Context): string {
  return join(dataFolder, "bin", launcherName(platform));
}

/** The file that is there from `aht install` until `aht uninstall`. */
export function installRecordOf({ dataFolder }: Context): string {
  return join(dataFolder, "install.json");
}

export function isInstalled(context: Context): boolean {
  return lstat(installRecordOf(context)) !== undefined;
}

/** Runs a service manager's commands. They are no plan steps: one that fails must not be retried by every later run. */
export async function register({ env }: Context, registrations: readonly Registration[]): Promise<void> {
  for (const { command, optional, patienceMs = 0 } of registrations) {
    for (const deadline = performance.now() + patienceMs;; await sleep(RETRY_MS)) {
      try {
        await (optional ? run : mustRun)(command, { env, timeoutMs: 30_000 });
        break;
      } catch (error) {
        if (performance.now() >= deadline) throw error;
      }
    }
  }
}

/** Changes pieces one by one, so that one that fails holds up no other, and keeps `install.json` true. */
export class Installation {
  readonly pieces: Piece[] = [];
  readonly notes: string[] = [];
  /** Files and folders that were not there before aht made them. */
  readonly created: Set<string>;
  /** For each file that aht has put something in: the agent whose hook it is, or `PATH`. */
  readonly edited: Map<string, string>;
  /** The start-up files that have been given the line which loads the shell functions. */
  readonly startUpFiles: Set<string>;
  private readonly path: string;

  constructor(readonly transaction: Transaction) {
    this.path = installRecordOf(transaction.context);
    const schema = v.looseObject({
      created: v.array(v.string()),
      edited: v.record(v.string(), v.string()),
      start_up_files: v.optional(v.array(v.string())),
      home: v.optional(v.string()),
    });
    const saved = readState(this.path, { schema, version: FORMAT, fix: "Delete it, and run aht install again." });
    // In a copy of a home folder, the record names the original's files.
    const { home, platform } = transaction.context;
    const paths = new PathMap([{ from: saved?.home ?? home, to: home }], platform.spelling);
    this.created = new Set(saved?.created.map((path) => paths.apply(path)));
    this.startUpFiles = new Set(saved?.start_up_files?.map((path) => paths.apply(path)));
    this.edited = new Map(Object.entries(saved?.edited ?? {}).map(([path, what]) => [paths.apply(path), what]));
  }

  /** Puts a piece in place. `had` says whether some form of it was there. */
  async put(piece: string, place: string, had: boolean, plan: () => Step[]): Promise<Piece> {
    const { status, error } = await this.carryOut(plan);
    const done = had ? "updated" : "added";
    this.pieces.push({ piece, place, status: status === "done" ? done : status, error });
    return this.pieces.at(-1)!;
  }

  /** Tells the system of a piece that was put in place or taken away. The piece has failed if that does. */
  async announce(piece: Piece, registrations: readonly Registration[]): Promise<void> {
    const { context, options: { apply } } = this.transaction;
    if (!apply || piece.status === "failed") return;
    await register(context, registrations)
      .catch((error) => Object.assign(piece, { status: "failed", error: messageOf(error) }));
  }

  /** Takes a piece away, if it is there. `keepRecord` is for a file that may hold another piece too. */
  async remove(piece: string, place: string, plan: () => Step[], { keepRecord = false } = {}): Promise<void> {
    const { status, error } = await this.carryOut(plan);
    if (status !== "unchanged") {
      this.pieces.push({ piece, place, status: status === "done" ? "removed" : status, error });
    }
    if (status !== "failed" && !keepRecord) this.edited.delete(place);
  }

  save(): void {
    if (!this.transaction.options.apply) return;
    const created = [...this.created].filter((path) => lstat(path));
    const edited = Object.fromEntries(this.edited);
    if (created.length + this.edited.size + this.startUpFiles.size === 0) return discard(this.path);
    const { home } = this.transaction.context;
    const record = { version: FORMAT, home, created, edited, start_up_files: [...this.startUpFiles] };
    writeAtomic(this.path, `${JSON.stringify(record, null, 2)}\n`);
  }

  private async carryOut(plan: () => Step[]): Promise<{ status: "done" | "unchanged" | "failed"; error?: string }> {
    try {
      const steps = plan();
      if (steps.length === 0) return { status: "unchanged" };
      const made = steps.flatMap((step) => step.do === "create" ? [step.path, ...ancestry(dirname(step.path))] : []);
      for (const path of made) if (!lstat(path)) this.created.add(path);
      const result = await this.transaction.apply(() => ({ steps }));
      return result.status === "done" ? { status: "done" } : { status: "failed", error: result.reason };
    } catch (error) {
      return { status: "failed", error: messageOf(error) };
    }
  }
}
