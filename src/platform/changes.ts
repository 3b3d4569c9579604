// `Deno.watchFs` must never run in a process that uses SQLite. It opens and closes each file that has changed, on a
// thread of its own, and POSIX then drops all of the process's locks on that file: an agent's database is corrupted.
import type { Account } from "./contract/autostart.ts";
import type { ChangeListener } from "./contract/changes.ts";
import { watchByInotify } from "./linux/changes.ts";
import { watchByFsEvents } from "./macos/changes.ts";
import type { Platform } from "./platform.ts";
import { watchByNotification } from "./windows/changes.ts";

export type * from "./contract/changes.ts";

/**
 * Reports changes to the entries of folders, and with `deep` to everything below them. It may report more than was
 * asked for. Throws when a folder is gone or the system has no watches left.
 */
export function watchChanges(
  { platform: { name, spelling }, home }: Pick<Account, "platform" | "home">,
  folders: readonly string[],
  { deep }: { deep: boolean },
  listener: ChangeListener,
): Disposable {
  if (name === "windows") return watchByNotification({ spelling, home }, folders, deep, listener);
  if (name === "macos") return watchByFsEvents({ spelling, home }, folders, deep, listener);
  return watchByInotify(folders, deep, listener);
}

/** Whether events can stop with no error. On macOS they come from a service, and not from the kernel. */
export function canGoDeaf({ name }: Platform): boolean {
  return name === "macos";
}

/** Whether a folder's watch reports a write to a file that stays open. Windows does once its cache is written out. */
export function reportsOpenFiles({ name }: Platform): boolean {
  return name === "linux";
}
