import { join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { list } from "../../base/files.ts";
import { count, tilde } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { backupFolder } from "./layout.ts";

/** What the user must know if the original aht has left `<id>/<stamp>.snap` backups of the wanted projects. */
export function snapNotes(context: Context, wanted: (project: string) => boolean = () => true): string[] {
  const root = backupFolder(context),
    namesIn = (path: string) => attempt(() => list(path).map(({ name }) => name)) ?? [];
  const snaps = namesIn(root).filter(wanted).flatMap((project) => namesIn(join(root, project)))
    .filter((name) => name.endsWith(".snap"));
  return snaps.length === 0 ? [] : [
    `${tilde(root, context.home)} has ${count(snaps.length, "backup")} of the older aht in its .snap format, which ` +
    "this aht cannot read. Restore what you miss with that tool's version 0.17, then run aht backup here.",
  ];
}
