import { join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { list } from "../../base/files.ts";
import { count, tilde } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { backupFolder, inArchive } from "./layout.ts";
import { disconnectedNotes } from "./location.ts";
import { missingSnapshots } from "./missing.ts";
import { parseSnapshotName } from "./snapshots.ts";

/** What the user must know of backups that may hold the wanted projects, and that aht cannot read. */
export function unreadNotes(context: Context, wanted: (project: string) => boolean = () => true): string[] {
  return [...disconnectedNotes(context), ...snapNotes(context, wanted), ...lostSnapshotNotes(context, wanted)];
}

function lostSnapshotNotes(context: Context, wanted: (project: string) => boolean): string[] {
  const damaged = list(inArchive(context, "damaged")).flatMap(({ name }) => parseSnapshotName(name) ?? []);
  const lost = [...damaged, ...missingSnapshots(context)].filter(({ key }) => wanted(key));
  return lost.length === 0 ? [] : [
    `${count(lost.length, "snapshot is", "snapshots are")} damaged or missing, so some history may not be listed. ` +
    `Its text is still in ${tilde(inArchive(context, "packs"), context.home)}, which zstd -dc prints.`,
  ];
}

/** The original aht's `<id>/<stamp>.snap` files. */
export function snapNotes(context: Context, wanted: (project: string) => boolean = () => true): string[] {
  const root = backupFolder(context);
  const namesIn = (path: string) => attempt(() => list(path).map(({ name }) => name)) ?? [];
  const snaps = namesIn(root).filter(wanted).flatMap((project) => namesIn(join(root, project)))
    .filter((name) => name.endsWith(".snap"));
  return snaps.length === 0 ? [] : [
    `${tilde(root, context.home)} has ${count(snaps.length, "backup")} of the older aht in its .snap format, which ` +
    "this aht cannot read. Restore what you miss with that tool's version 0.17, then run aht backup here.",
  ];
}
