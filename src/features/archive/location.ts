// Where the backups are and have been. `backup_dir` can be edited by hand, so aht keeps its own record of that.
import { dirname, join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { list, readText, stat, writeAtomic } from "../../base/files.ts";
import { asList, parseObject } from "../../base/json.ts";
import { realPath } from "../../base/typed_path.ts";
import { mountOf } from "../../platform/disks.ts";
import type { Context } from "../../projects/context.ts";
import { backupFolder, defaultBackupFolder } from "./layout.ts";

const FORMAT = 1;
const ZIP_BACKUP = /^\d{8}-\d{6}(-\d+)?\.(zip|meta\.json)$/;

/** A folder that `backup_dir` has named. The default one is never recorded, since it moves with aht's data folder. */
export interface UsedFolder {
  path: string;
  /** Where its disk is mounted. */
  mount?: string;
  /** It had an archive before this machine came to use it, so another machine may rely on that. */
  shared?: boolean;
}

function recordFile({ dataFolder }: Context): string {
  return join(dataFolder, "backup-folders.json");
}

function usedFolders(context: Context): UsedFolder[] {
  const folders = asList(parseObject(readText(recordFile(context)))?.folders);
  return folders.filter((folder) => typeof folder?.path === "string");
}

function saveUsedFolders(context: Context, folders: UsedFolder[]): void {
  writeAtomic(recordFile(context), `${JSON.stringify({ version: FORMAT, folders }, null, 2)}\n`);
}

/** Records today's `backup_dir`, so that its backups are found after the setting has changed. */
export function rememberBackupFolder(context: Context): void {
  const path = backupFolder(context);
  const used = usedFolders(context);
  if (path === defaultBackupFolder(context) || used.some((folder) => folder.path === path)) return;
  if (!isConnected(context, path)) return;
  const mount = attempt(() => mountOf(realPath(stat(path) ? path : dirname(path))));
  saveUsedFolders(context, [...used, { path, mount, shared: hasArchive(path) }]);
}

export function forgetFormerFolder(context: Context, path: string): void {
  const used = usedFolders(context);
  const others = used.filter((folder) => folder.path !== path);
  if (others.length < used.length) saveUsedFolders(context, others);
}

/** False for a folder on a disk that is not mounted. An empty mount point must not be taken for an empty disk. */
export function isConnected(context: Context, path: string): boolean {
  if (hasArchive(path)) return true;
  const mount = usedFolders(context).find((folder) => folder.path === path)?.mount;
  if (mount !== undefined && !attempt(() => stat(mount) && mountOf(mount) === mount)) return false;
  const { spelling } = context.platform;
  const isNear = spelling.contains(context.home, path) || spelling.contains(context.dataFolder, path);
  return isNear || attempt(() => stat(dirname(path))) !== undefined;
}

/** The folders other than today's `backup_dir` that still have backups, or may have but are not connected. */
export function formerFolders(context: Context): UsedFolder[] {
  const current = backupFolder(context);
  const resolved = (path: string) => attempt(() => realPath(path)) ?? path;
  return [{ path: defaultBackupFolder(context) }, ...usedFolders(context)]
    .filter(({ path }) => path !== current && !context.platform.spelling.same(resolved(path), resolved(current)))
    .filter(({ path }) => hasArchive(path) || !isConnected(context, path) || zipBackupFiles(path).length > 0);
}

export function reachableFormerFolders(context: Context): string[] {
  return formerFolders(context).map(({ path }) => path).filter((path) => isConnected(context, path));
}

export function disconnectedFolders(context: Context): string[] {
  const folders = [backupFolder(context), ...formerFolders(context).map(({ path }) => path)];
  return folders.filter((path) => !isConnected(context, path));
}

export function disconnectedNotes(context: Context): string[] {
  return disconnectedFolders(context).map((path) => `The backups in ${path} are out of reach. Connect its disk.`);
}

/** The original aht's zip backups and their sidecars, by their names within a backup folder. */
export function zipBackupFiles(folder: string): string[] {
  const namesIn = (path: string) => attempt(() => list(path).map(({ name }) => name)) ?? [];
  return namesIn(folder).flatMap((project) =>
    namesIn(join(folder, project)).filter((name) => ZIP_BACKUP.test(name)).map((name) => `${project}/${name}`)
  );
}

function hasArchive(folder: string): boolean {
  return attempt(() => stat(join(folder, "archive", "snapshots"))) !== undefined;
}
