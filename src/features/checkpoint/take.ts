import { attempt, messageOf, Refused } from "../../base/errors.ts";
import type { Progress } from "../../base/progress.ts";
import { localStamp } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { isOffLimits, requireProject } from "../../projects/roots.ts";
import { isObstacle, type LeftOut } from "../trees/left_out.ts";
import { type Entry, excessOf, excludesOf, limitsOf, scan } from "../trees/scan.ts";
import { isStored, storeFiles } from "./contents.ts";
import { recordGaps } from "./gaps.ts";
import { paginate, readPages, signatureOf, writePages } from "./pages.ts";
import { markedAround, projectAround } from "./project.ts";
import { type Checkpoint, type CheckpointStore, type Page, storeFor, writeRecord } from "./store.ts";
import { tidy } from "./upkeep.ts";

export interface Occasion extends Pick<Checkpoint, "cause" | "agent" | "session" | "resumed" | "folder"> {
  /** The moment that the checkpoint is to stand for. Default: now. */
  since?: number;
  progress?: Progress;
  /** Called once the files may change, before old checkpoints are cleared away. */
  onRecorded?(): void;
}

export interface Taken {
  checkpoint: Checkpoint;
  /** Bytes that the store has grown by. */
  added: number;
  leftOut: LeftOut[];
}

class OverLimit extends Refused {}

/** A checkpoint names no more than this many of the files that it skipped, or that overtook it. */
const MOST_NAMED = 1000;

/** Whether checkpoints that nobody has asked for are taken of a folder. */
export function isCovered(context: Context, folder: string): boolean {
  return context.settings.checkpoints && !context.env.AHT_NO_CHECKPOINT && !isOffLimits(context, folder);
}

/**
 * Records the project that a folder lies in. Of a repository that is over a limit, it records the part around the
 * folder. Throws Refused if that is over a limit too.
 */
export async function takeCheckpoint(context: Context, folder: string, given: Occasion): Promise<Taken> {
  const since = given.since ?? context.now();
  const occasion = { ...given, since, folder: given.cause === "manual" ? undefined : folder };
  const project = projectAround(context, folder);
  try {
    return await recordAndTidy(context, project, occasion);
  } catch (error) {
    const part = markedAround(context, folder);
    if (!(error instanceof OverLimit) || part === project) throw error;
    return await recordAndTidy(context, part, occasion);
  }
}

async function recordAndTidy(
  context: Context,
  project: string,
  occasion: Occasion & { since: number },
): Promise<Taken> {
  requireProject(context, project);
  const store = await storeFor(context, project);
  using _lock = await store.lock();
  let taken;
  try {
    taken = await record(context, store, project, occasion);
  } catch (error) {
    // An undo must not pass off an older checkpoint as this session's.
    attempt(() => store.labelWith(project, { at: occasion.since, reason: messageOf(error) }));
    throw error;
  }
  store.labelWith(project);
  occasion.onRecorded?.();
  await tidy(context, store).catch((error) => context.log.write("warn", `Old checkpoints stay: ${messageOf(error)}`));
  return taken;
}

/** Adds a checkpoint of a folder to a store that the caller has to itself. */
export async function record(
  context: Context,
  store: CheckpointStore,
  project: string,
  occasion: Occasion,
): Promise<Taken> {
  const { cause, agent, session, resumed, folder, since: at = context.now(), progress } = occasion;
  const excludes = excludesOf(context);
  const limits = limitsOf(context);
  const found = await scan(context, project, { excludes, limits, since: at });
  const excess = excessOf(found, limits);
  if (excess) throw new OverLimit(`${project} has ${excess}. aht checkpoint --coverage shows what to leave out.`);

  const [last] = store.checkpoints();
  const { reused, fresh } = reusePages(store, last, paginate(found.entries));
  const stored = await storeFiles(context, store, project, fresh.flat(), progress);
  const [written, listed] = await writePages(store, fresh);
  const nextWritten = written.values();
  const leftOut = [...found.leftOut, ...stored.leftOut];
  const checkpoint: Checkpoint = {
    id: freeId(store, at),
    sequence: (last?.sequence ?? 0) + 1,
    at,
    project,
    cause,
    agent,
    session,
    resumed,
    folder,
    files: found.files,
    bytes: found.bytes,
    excludes,
    skipped: leftOut.filter(isObstacle).slice(0, MOST_NAMED).map(({ name }) => name),
    ...recordGaps(project, leftOut),
    overtaken: [...new Set([...found.overtaken, ...stored.changed])].slice(0, MOST_NAMED),
    pages: reused.map((page) => page ?? nextWritten.next().value!),
    inventory: store.inventory(),
  };
  writeRecord(store.path("checkpoints", `${checkpoint.id}.json`), checkpoint);
  return { checkpoint, added: stored.written + listed, leftOut };
}

/** For each page of entries, the last checkpoint's page if it still holds. The others come with the content that is stored. */
function reusePages(
  store: CheckpointStore,
  last: Checkpoint | undefined,
  pages: readonly Entry[][],
): { reused: (Page | undefined)[]; fresh: Entry[][] } {
  if (!last) return { reused: pages.map(() => undefined), fresh: [...pages] };
  // If a pack has gone since, every file has to be looked up in what is left.
  const isIntact = last.inventory === store.inventory();
  const signed = last.pages.filter(({ signature }) => isIntact && signature);
  const bySignature = new Map(signed.map((page) => [page.signature, page]));
  const reused = pages.map((entries) => bySignature.get(signatureOf(entries)));
  const fresh = pages.filter((_, i) => !reused[i]);
  const replaced = new Set(last.pages).difference(new Set(reused));
  const earlier = [...replaced].flatMap((page) => attempt(() => readPages(store, [page])) ?? []);
  inherit(fresh.flat(), isIntact ? earlier : earlier.filter((entry) => isStored(store, entry)));
  return { reused, fresh };
}

/** Gives each file that has not changed the content that is stored for it. */
function inherit(entries: readonly Entry[], earlier: readonly Entry[]): void {
  const byName = new Map(earlier.map((entry) => [entry.name, entry]));
  for (const entry of entries) {
    const old = byName.get(entry.name);
    if (old?.stamp && old.stamp === entry.stamp) Object.assign(entry, { chunks: old.chunks, clone: old.clone });
  }
}

/** Later than every id of the same second, so that one which has been dropped does not come back. */
function freeId(store: CheckpointStore, at: number): string {
  const stamp = localStamp(at);
  const used = store.names("checkpoints").filter((name) => name.startsWith(stamp))
    .map((name) => parseInt(name.slice(stamp.length + 1)) || 1);
  return used.length > 0 ? `${stamp}-${Math.max(...used) + 1}` : stamp;
}
