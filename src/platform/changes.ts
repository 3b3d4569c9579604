// `Deno.watchFs` must never run in a process that uses SQLite. It opens and closes each file that has changed, on a
// thread of its own, and POSIX then drops all of the process's locks on that file: an agent's database is corrupted.
import type { ChangeListener } from "./contract/changes.ts";
import { watchByInotify } from "./linux/changes.ts";
import { watchByRelay } from "./macos/changes.ts";
import type { Platform } from "./platform.ts";
import { watchByNotification } from "./windows/changes.ts";

export type * from "./contract/changes.ts";

/**
 * Reports changes to the entries of folders, and with `deep` to everything below them. It may report more than was
 * asked for. Throws when a folder is gone or the system has no watches left.
 */
export function watchChanges(
  platform: Platform,
  folders: readonly string[],
  { deep }: { deep: boolean },
  listener: ChangeListener,
): Disposable {
  if (platform.name === "windows") return watchByNotification(platform.spelling, folders, deep, listener);
  return (platform.name === "linux" ? watchByInotify : watchByRelay)(folders, deep, listener);
}
