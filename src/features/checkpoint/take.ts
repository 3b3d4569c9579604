import { attempt, messageOf, Refused } from "../../base/errors.ts";
import type { Progress } from "../../base/progress.ts";
import { localStamp } from "../../base/time.ts";
import { ancestry } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { readMarker } from "../../projects/markers.ts";
import { isOffLimits, requireProject } from "../../projects/roots.ts";
import { isStored, storeFiles } from "./contents.ts";
import { paginate, readPages, signatureOf, writePages } from "./pages.ts";
import { isObstacle } from "../trees/left_out.ts";
import { type Entry, excessOf, excludesOf, limitsOf, scan } from "../trees/scan.ts";
import { type Checkpoint, type CheckpointStore, storeFor, writeRecord } from "./store.ts";
import { tidy } from "./upkeep.ts";

export interface Occasion extends Pick<Checkpoint, "cause" | "agent" | "session"> {
  /** The moment that the checkpoint is to stand for. Default: now. */
  since?: number;
  progress?: Progress;
}

export interface Taken {
  checkpoint: Checkpoint;
  /** Bytes that the store has grown by. */
  added: number;
}

/** A checkpoint names no more than this many of the files that it skipped, or that overtook it. */
const MOST_NAMED = 1000;

/** Whether checkpoints that nobody has asked for are taken of a folder. */
export function isCovered(context: Context, folder: string): boolean {
  return context.settings.checkpoints && !context.env.AHT_NO_CHECKPOINT && !isOffLimits(context, folder);
}

/** Records the project that a folder lies in. Throws Refused if it is over a limit. */
export async function takeCheckpoint(context: Context, within: string, occasion: Occasion): Promise<Taken> {
  const folder = markedAround(context, within), since = occasion.since ?? context.now();
  requireProject(context, folder);
  const store = await storeFor(context, folder);
  using _lock = await store.lock();
  let taken;
  try {
    taken = await record(context, store, folder, { ...occasion, since });
  } catch (error) {
    // An undo must not pass off an older checkpoint as this session's.
    attempt(() => store.labelWith(folder, { at: since, reason: messageOf(error) }));
    throw error;
  }
  store.labelWith(folder);
  await tidy(context, store).catch((error) => context.log.write("warn", `Old checkpoints stay: ${messageOf(error)}`));
  return taken;
}

/** The project that a folder lies in: the nearest marked folder around it, or else the folder itself. */
function markedAround(context: Context, folder: string): string {
  return ancestry(folder).find((path) => !isOffLimits(context, path) && attempt(() => readMarker(path))) ?? folder;
}

/** Adds a checkpoint of a folder to a store that the caller has to itself. */
export async function record(
  context: Context,
  store: CheckpointStore,
  folder: string,
  occasion: Occasion,
): Promise<Taken> {
  const { cause, agent, session, since: at = context.now(), progress } = occasion;
  const excludes = excludesOf(context), limits = limitsOf(context);
  const found = await scan(context, folder, { excludes, limits, since: at }), excess = excessOf(found, limits);
  if (excess) throw new Refused(`${folder} has ${excess}. aht checkpoint --coverage shows what to leave out.`);

  const [last] = store.checkpoints(), earlier = last?.pages ?? [];
  // If a pack has gone since, every file has to be looked up in what is left.
  const trusted = last?.inventory === store.inventory() ? earlier : [];
  const bySignature = new Map(trusted.filter(({ signature }) => signature).map((page) => [page.signature, page]));
  const stretches = paginate(found.entries), held = stretches.map((entries) => bySignature.get(signatureOf(entries)));
  const fresh = stretches.filter((_, i) => !held[i]), reused = new Set(held);
  const known = earlier.filter((page) => !reused.has(page))
    .flatMap((page) => attempt(() => readPages(store, [page])) ?? []);
  inherit(fresh.flat(), trusted.length > 0 ? known : known.filter((entry) => isStored(store, entry)));

  const { written, changed } = await storeFiles(context, store, folder, fresh.flat(), progress);
  const [pages, listed] = await writePages(store, fresh), next = pages.values();
  const checkpoint: Checkpoint = {
    id: freeId(store, at),
    at,
    project: folder,
    cause,
    agent,
    session,
    files: found.files,
    bytes: found.bytes,
    excludes,
    skipped: found.leftOut.filter(isObstacle).slice(0, MOST_NAMED).map(({ name }) => name),
    overtaken: [...new Set([...found.overtaken, ...changed])].slice(0, MOST_NAMED),
    pages: held.map((page) => page ?? next.next().value!),
    inventory: store.inventory(),
  };
  writeRecord(store.path("checkpoints", `${checkpoint.id}.json`), checkpoint);
  return { checkpoint, added: written + listed };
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
