import { relative, sep } from "node:path";
import { attempt, BadInput, Failure } from "../../base/errors.ts";
import { list } from "../../base/files.ts";
import { localTime } from "../../base/time.ts";
import { ancestry } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { transact } from "../../projects/transaction.ts";
import { applyChanges, clearStages } from "../trees/apply.ts";
import { describe, type Difference } from "../trees/describe.ts";
import { type Objections, objectionsToChanging } from "../trees/in_use.ts";
import { Present } from "../trees/present.ts";
import { upFrom } from "../trees/names.ts";
import { excludesOf } from "../trees/scan.ts";
import { overtakenWarning, some } from "../trees/warnings.ts";
import { storedIn } from "./contents.ts";
import { readPages } from "./pages.ts";
import { type Checkpoint, type CheckpointStore, findStore, storeLastAt } from "./store.ts";

export interface UndoOptions {
  /** A checkpoint's id, or the beginning of a session's. Default: the latest checkpoint. */
  checkpoint?: string;
  session?: string;
  diff?: boolean;
  apply: boolean;
}

export interface Undone extends Objections {
  applied: boolean;
  project: string;
  /** The part of the project that is meant; empty for all of it. */
  within: string;
  checkpoint: Checkpoint;
  /** What has happened since the checkpoint, and is taken back. */
  changes: Difference[];
  operation?: string;
  set_aside?: string;
}

/** The nearest folder at or above a path that has been recorded, with its checkpoints, newest first. */
export function checkpointsAround(context: Context, path: string) {
  for (const project of ancestry(path)) {
    // A folder that was deleted or emptied can be known only by its path.
    const store = attempt(() => findStore(context, project)) ??
      (attempt(() => list(project).length === 0) ? storeLastAt(context, project) : undefined);
    if (store) return { store, project, checkpoints: store.checkpoints() };
  }
}

/** Returns a project, or the part of it at `path`, to a checkpoint. */
export function undo(context: Context, path: string, options: UndoOptions): Promise<Undone> {
  const found = checkpointsAround(context, path);
  if (!found?.checkpoints.length) {
    const why = found?.store.label?.cut_off?.reason ?? "One is taken when an agent starts there, or by aht checkpoint.";
    throw new Failure(`There is no checkpoint of ${path}. ${why}`);
  }
  const { store, project } = found, within = relative(project, path).replaceAll(sep, "/");
  return transact(context, options, async (transaction) => {
    using _lock = options.apply ? await store.lock() : undefined;
    if (options.apply) clearStages(context, project);
    const checkpoint = choose(store.checkpoints(), options), contents = storedIn(store);
    const stored = readPages(store, checkpoint.pages);
    const present = await Present.of(context, project, [...checkpoint.excludes, ...excludesOf(context)], stored);
    const above = new Set(upFrom(within)),
      isMeant = (name: string) => !within || upFrom(name).some((up) => up === within);
    const { possible, staying } = present.sift(
      present.differences(stored, contents)
        .filter(({ name, from }) => isMeant(name) || (above.has(name) && !from)),
    );
    const { blockers, warnings } = await objectionsToChanging(context, transaction, project);
    warnings.push(...caveats(store, checkpoint, [...checkpoint.skipped, ...present.skipped].filter(isMeant), staying));
    const changes = await describe(present, contents, possible, options.diff);
    const result = { applied: false, project, within, checkpoint, changes, blockers, warnings };
    if (!options.apply || blockers.length > 0 || possible.length === 0) return result;
    const title = `Undo of ${path} to checkpoint ${checkpoint.id}`;
    const set_aside = await applyChanges(transaction, present, contents, possible, { kind: "undo", title });
    store.labelWith(project, store.label?.cut_off);
    return { ...result, applied: true, operation: transaction.id, set_aside };
  });
}

/** Of a session's checkpoints, the first is the state before all of its work. */
function choose(checkpoints: Checkpoint[], { checkpoint: id, session }: UndoOptions): Checkpoint {
  if (id === undefined && session === undefined) return checkpoints[0];
  const typed = (id ?? session!).trim(), keyOf = (one: Checkpoint) => id === undefined ? one.session : one.id;
  const exact = checkpoints.filter((one) => keyOf(one) === typed);
  const fitting = exact.length > 0 ? exact : checkpoints.filter((one) => typed && keyOf(one)?.startsWith(typed));
  const keys = [...new Set(fitting.map(keyOf))];
  if (keys.length === 1) return fitting.at(-1)!;
  throw new BadInput(
    keys.length > 1
      ? `${typed} could be ${keys.join(" or ")}. Type more of it.`
      : `There is no checkpoint ${id ?? `of a session ${session}`} for this folder. aht undo --list shows them.`,
  );
}

function caveats(
  store: CheckpointStore,
  { at, overtaken }: Checkpoint,
  skipped: string[],
  staying: string[],
): string[] {
  const missed = store.label?.cut_off;
  return [
    missed && missed.at > at &&
    `No checkpoint could be taken at ${localTime(missed.at)}, so this one is from before that. ${missed.reason}`,
    overtaken.length > 0 && overtakenWarning(overtaken),
    skipped.length > 0 && `Not recorded or not readable, and left alone: ${some(skipped)}.`,
    staying.length > 0 && `Left in place, for the excluded or skipped files in the way: ${some(staying)}.`,
  ].filter((warning) => typeof warning === "string");
}
