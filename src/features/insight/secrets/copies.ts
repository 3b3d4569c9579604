// aht's own copies of history: what operations saved or set aside, and the archive.
import { join } from "node:path";
import { messageOf } from "../../../base/errors.ts";
import { list } from "../../../base/files.ts";
import { isDatabase, type Source } from "../../../base/source.ts";
import { count } from "../../../base/text.ts";
import type { Context } from "../../../projects/context.ts";
import { openStore, rootsOf } from "../../../projects/stores.ts";
import { AGENTS } from "../../../agents/mod.ts";
import { archivedSources, rewriteArchive } from "../../archive/rewrite.ts";
import { zipBackups } from "../../archive/zip/original.ts";
import { blankCopy, blanking, filesIn, sourceAt } from "./blank.ts";
import type { Needle } from "./needle.ts";

/** How many files. */
export interface Copies {
  saved: number;
  archived: number;
}

/** `redacted` is where the original aht kept its copies. */
function savedFiles({ dataFolder }: Context): string[] {
  return filesIn(["saved", "kept", "redacted"].map((name) => join(dataFolder, name)));
}

/** The latest copies first, since a redaction has just made them. */
export function* sourcesOfCopies(context: Context): Generator<Source> {
  yield* savedFiles(context).sort().reverse().map(sourceAt);
  yield* archivedSources(context);
}

/** Counts the copies that hold a credential, and with `apply` blanks it in them. They stay otherwise whole. */
export async function copiesHolding(
  context: Context,
  needle: Needle,
  apply: boolean,
  { failed, warnings }: { failed: string[]; warnings: string[] },
): Promise<Copies> {
  const seals = await Promise.all(
    AGENTS.map(async (agent) => {
      const records = await agent.records?.(openStore(context, agent, rootsOf(context, agent)[0].root));
      return records?.sealed;
    }),
  );
  /** Whether the file holds it and can be changed. */
  const blank = (path: string, name: string, zstd?: boolean): boolean => {
    try {
      const step = blanking(needle, path, zstd);
      if (step && seals.some((sealed) => sealed?.test(name))) throw new Error("a change would make it unreadable");
      if (step && apply) blankCopy(step);
      return step !== undefined;
    } catch (error) {
      failed.push(`The copy ${name} may still hold it: ${messageOf(error)}`);
      return false;
    }
  };
  const saved = savedFiles(context).filter((path) => blank(path, path)).length;
  const { files: archived, notes } = await rewriteArchive(context, apply, {
    wanted: (file) => isDatabase({ ...file, zstd: false }) || needle.editsOf(file).length > 0,
    change: (path, file, owner) => blank(path, `${owner}/${file.name}`, file.zstd),
  });
  failed.push(...notes);
  if (list(join(context.dataFolder, "journal")).length > 0) {
    failed.push("An operation is unfinished, and its journal may hold it. Run aht reconcile --apply, then this again.");
  }
  const zips = zipBackups(context).length, offsite = context.settings.offsite_backup;
  if (zips > 0) {
    warnings.push(`${count(zips, "zip backup")} of an earlier aht may hold it too. They are never changed.`);
  }
  if (offsite) warnings.push(`The copy of the backups on ${offsite} was not changed.`);
  return { saved, archived };
}
