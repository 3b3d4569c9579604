import { basename, dirname, join } from "node:path";
import { inside } from "../../../agents/contract/bundle.ts";
import { attempt, messageOf } from "../../../base/errors.ts";
import { list, makeFolder, stat } from "../../../base/files.ts";
import { isDatabase, type Source } from "../../../base/source.ts";
import type { Context } from "../../../projects/context.ts";
import { type RecordedFile, recordedFiles, withdrawFiles } from "../../checkpoint/redact.ts";
import { allStores, CheckpointStore } from "../../checkpoint/store.ts";
import { opinionsFolder } from "../../second_opinions/opinions.ts";
import type { Entry } from "../../trees/scan.ts";
import { blanking } from "./blank.ts";
import type { Blanker } from "./blanker.ts";

/** A second opinion records the project as it was when its copies were made. */
function opinionStores(context: Context): CheckpointStore[] {
  const folders = list(opinionsFolder(context)).map(({ name }) => opinionsFolder(context, name, "base"));
  return folders.filter(stat).map((folder) => new CheckpointStore(folder));
}

export function* checkpointSources(context: Context): Generator<Source> {
  for (const store of [...allStores(context), ...opinionStores(context)]) {
    yield* attempt(() => recordedFiles(store).map(({ source }) => source).toArray()) ?? [];
  }
}

/** Takes the files that hold a credential out of all checkpoints, and gives their number. */
export async function redactCheckpoints(blanker: Blanker, warnings: string[]): Promise<number> {
  const { context } = blanker;
  const redacted = (entry: Entry): Entry => ({ ...entry, redacted: true });
  // The copies of such a file are blanked, so that name must never be taken into the project.
  const skipped = ({ name }: Entry): Entry => ({ name, kind: "skipped" });
  let files = 0;
  for (const store of allStores(context)) files += await redactStore(blanker, store, redacted, warnings);
  for (const store of opinionStores(context)) files += await redactStore(blanker, store, skipped, warnings);
  return files;
}

async function redactStore(
  blanker: Blanker,
  store: CheckpointStore,
  replace: (entry: Entry) => Entry,
  warnings: string[],
): Promise<number> {
  try {
    using _lock = blanker.apply ? await store.lock() : undefined;
    const holding = recordedFiles(store).filter((file) => holds(blanker, store, file)).toArray();
    if (blanker.apply) {
      for (const file of holding) keepBlanked(blanker, store, file);
      await withdrawFiles(store, holding, replace);
    }
    warnOfProjectFiles(blanker, store, holding, warnings);
    for (const folder of ["content/damaged", "lists/damaged"].filter((name) => store.names(name).length > 0)) {
      blanker.failed.push(`The damaged files in ${store.path(folder)} cannot be looked through. Delete them.`);
    }
    return holding.length;
  } catch (error) {
    blanker.failed.push(`The checkpoints in ${store.folder} may still hold it: ${messageOf(error)}`);
    return 0;
  }
}

function holds(blanker: Blanker, store: CheckpointStore, { entry, source }: RecordedFile): boolean {
  const { needle, failed } = blanker;
  try {
    if (needle.editsOf(source).length > 0) return true;
    // A long cell is cut over several pages.
    return isDatabase(source) && attempt(() => blanking(needle, blanker.copyOut(source))) !== undefined;
  } catch (error) {
    failed.push(`${entry.name} in ${store.folder} may still hold it: ${messageOf(error)}`);
    return false;
  }
}

/** All but the credential stays within the user's reach. */
function keepBlanked(blanker: Blanker, store: CheckpointStore, { checkpoint, entry, source }: RecordedFile): void {
  const { context, needle } = blanker;
  const blanked = blanker.blankedCopyOf(source, `${entry.name} in ${store.folder}`);
  if (blanked === undefined) throw new Error(`${entry.name} could not be kept without it.`);
  const folder = join(context.dataFolder, "kept", `redacted-${needle.fingerprint}`);
  const path = inside(folder, `${basename(checkpoint.project)}-${basename(store.folder)}`, checkpoint.id, entry.name);
  makeFolder(dirname(path));
  Deno.copyFileSync(blanked, path);
}

function warnOfProjectFiles(
  { needle }: Blanker,
  store: CheckpointStore,
  holding: RecordedFile[],
  warnings: string[],
): void {
  const project = store.label?.path;
  const paths = new Set(project === undefined ? [] : holding.map(({ entry }) => join(project, entry.name)));
  for (const path of paths) {
    if (attempt(() => needle.editsOf({ path }).length > 0)) {
      warnings.push(`Your file ${path} still has it, so the next checkpoint records it again.`);
    }
  }
}
