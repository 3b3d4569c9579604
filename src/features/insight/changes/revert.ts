import { basename, join } from "node:path";
import { BadInput, Refused } from "../../../base/errors.ts";
import { lstat, stat } from "../../../base/files.ts";
import { expandPath, realPath } from "../../../base/typed_path.ts";
import type { Context } from "../../../projects/context.ts";
import { applyToFiles, keepAndChange, shownPath } from "../user_files.ts";
import type { Changes, FileChange } from "./changes.ts";
import { diffBetween, diffSince } from "./diff.ts";
import { earlierOf } from "./earlier.ts";
import { contentNow } from "./file_work.ts";

export interface Reverted {
  applied: boolean;
  path: string;
  action: "restore" | "remove" | "none";
  /** From the file as it is to what it becomes. */
  diff: string | null;
  /** Changes that were not this session's edits go too. */
  takes_later_work: boolean;
  /** Those that came after its last edit, where the records tell. */
  later_diff: string | null;
  /** Where the file as it was until now is kept. */
  kept_at: string | null;
}

/** Puts one file back as it was before the session. Throws BadInput and Refused. */
export async function revert(
  context: Context,
  changes: Changes,
  { file, apply, outside }: { file: string; apply: boolean; outside: boolean },
): Promise<Reverted> {
  const { project } = changes;
  const change = fileMeant(context, changes, file);
  const { path, records, work } = change;
  if (!outside && !context.platform.spelling.contains(realPath(project), realPath(path))) {
    throw new Refused(`${realPath(path)} is outside ${project}. Add --all to put it back anyway.`);
  }
  if (!stat(project)) throw new Refused(`${project} is not there. If it was moved, run aht reconcile first.`);
  const now = contentNow(path);
  const earlier = earlierOf(records, now);
  if (!earlier) throw new Refused(`The agent's records do not show what ${path} held before.`);
  if (!now && lstat(path)) throw new Refused(`${path} is no longer a plain file.`);

  const { content, keepsLaterWork } = earlier;
  const isSame = content && now ? content.equals(now) : content === now;
  const reversal = content ? "restore" : "remove";
  const action: Reverted["action"] = isSame ? "none" : reversal;
  const takes_later_work = !isSame && now !== null && !keepsLaterWork && (work.changedSince || work.interrupted);
  const name = shownPath(context, project, path);
  const later_diff = takes_later_work && diffSince(name, change).diff || null;
  const { diff } = diffBetween(name, now, content);
  const planned = { applied: false, path, action, diff, takes_later_work, later_diff, kept_at: null };
  if (!apply || isSame) return planned;

  const backups = (id: string) => join(context.dataFolder, "changes-backups", id);
  const id = await applyToFiles(context, (id) => ({
    kind: "changes",
    title: `Put back ${path}`,
    ...keepAndChange(new Map([[path, content ?? undefined]]), backups(id)),
  }));
  return { ...planned, applied: true, kept_at: now && join(backups(id), basename(path)) };
}

function fileMeant(context: Context, { files, project }: Changes, typed: string): FileChange {
  const { spelling } = context.platform;
  const bases = spelling.contains(project, context.cwd) ? [context.cwd, project] : [project, context.cwd];
  const meant = bases.map((cwd) => expandPath(typed, { home: context.home, env: context.env, cwd }))
    .flatMap((full) => files.filter(({ path }) => spelling.same(realPath(path), realPath(full))))[0];
  if (meant) return meant;
  const names = files.slice(0, 10).map(({ path }) => shownPath(context, project, path));
  throw new BadInput(`This session did not edit ${typed}. It edited: ${names.join(", ") || "nothing"}.`);
}
