// An FSEvents stream always covers a whole tree, so its folder decides how often the watcher is woken.
import { join } from "node:path";
import type { Spelling } from "../../base/spelling.ts";

export interface Subscription {
  folder: string;
  /** Folders in it that make many events, and hold nothing that is wanted. */
  excluded: string[];
}

/** Below these lies every disk, or much of what the system writes. */
const TOO_WIDE = ["/", "/Users", "/Volumes", "/private", "/private/var", "/private/var/folders", "/System", "/Library"];
const TOO_WIDE_IN_HOME = ["Library", "Library/Application Support"];
/** With `Library` these are eight, the most that a stream takes. */
const BUSY_IN_HOME = [".Trash", ".cache", ".npm", "Downloads", "Movies", "Music", "Pictures"];

/**
 * The outermost of these real folders. Those that are too wide get no stream: a change of their own entries shows when
 * the watcher next compares them, twice a minute.
 */
export function subscriptionsFor(spelling: Spelling, home: string, folders: readonly string[]): Subscription[] {
  const library = join(home, "Library");
  const tooWide = [...TOO_WIDE, ...TOO_WIDE_IN_HOME.map((name) => join(home, name))];
  const isAboveHome = (folder: string) => spelling.contains(folder, home) && !spelling.same(folder, home);
  const wanted = folders.filter((folder) =>
    !isAboveHome(folder) && !tooWide.some((wide) => spelling.same(wide, folder))
  );
  const isUnwanted = (busy: string) => !wanted.some((folder) => spelling.contains(busy, folder));
  const excludedInHome = [library, ...BUSY_IN_HOME.map((name) => join(home, name)).filter(isUnwanted)];

  const subscriptions: Subscription[] = [];
  for (const folder of wanted.toSorted((a, b) => a.length - b.length)) {
    const covers = (outer: Subscription) =>
      spelling.contains(outer.folder, folder) && !outer.excluded.some((busy) => spelling.contains(busy, folder));
    if (subscriptions.some(covers)) continue;
    subscriptions.push({ folder, excluded: spelling.same(folder, home) ? excludedInHome : [] });
  }
  return subscriptions;
}
