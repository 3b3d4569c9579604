// A watcher that starts at login has permissions of its own, so only its report tells what it may not read.
import { tilde } from "../../base/text.ts";
import { openPermission, type Permission, permissionFor } from "../../platform/privacy.ts";
import type { Context } from "../../projects/context.ts";
import { watcherReport } from "./watcher_control.ts";

export interface DeniedFolders {
  folders: string[];
  /** What to grant, on a system that has such a setting. */
  permission: Permission | null;
  /** The cause and the fix, in a sentence each. */
  problem: string;
  fix: string;
}

/** What to tell the user of folders that the watcher may not read. Null if there are none. */
export function describeDenied(context: Context, folders: string[] = []): DeniedFolders | null {
  if (folders.length === 0) return null;
  const permission = permissionFor(context, folders) ?? null;
  const names = folders.map((folder) => tilde(folder, context.home)).join(", ");
  return {
    folders,
    permission,
    problem: `The watcher may not read ${names}, and misses moves there`,
    fix: permission ? `Allow aht in ${permission.name}. An update of aht can undo that` : "Give your user access",
  };
}

/** Opens the pane of the permission that the watcher lacks, and gives it. Undefined if it lacks none. */
export async function openMissingPermission(context: Context): Promise<Permission | undefined> {
  const permission = permissionFor(context, watcherReport(context)?.denied ?? []);
  if (permission) await openPermission(context, permission);
  return permission;
}
