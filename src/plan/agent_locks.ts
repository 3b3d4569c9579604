import { dirname } from "node:path";
import { attempt } from "../base/errors.ts";
import { lstat, makeFolder, mtimeOf } from "../base/files.ts";
import { lockFile, retry } from "../base/locks.ts";
import { Busy, type Lock } from "./steps.ts";

const FOLDER_WAIT_MS = 3000;
/** Agents hold a folder lock for milliseconds, and break one themselves at about this age. */
const ABANDONED_AFTER_MS = 10_000;
/** The same for a lock that appeared just as an aht that then crashed was taking it. */
const OWN_ABANDONED_AFTER_MS = 200;

/** Takes all the locks or none. Throws Busy. */
export async function takeLocks(locks: readonly Lock[]): Promise<Disposable> {
  using held = new DisposableStack();
  for (const { kind, path } of new Map(locks.map((lock) => [lock.path, lock])).values()) {
    const lock = kind === "flock" ? lockFile(path) : await retry(FOLDER_WAIT_MS, () => lockFolder(path));
    if (!lock) throw new Busy(`The agent holds ${path}.`);
    held.use(lock);
  }
  return held.move();
}

/** Removes the folder locks that a crashed aht left behind, which would hold up the agent and the next run. */
export async function clearOwnLocks(locks: readonly Lock[], crashedAt: number): Promise<void> {
  for (const { kind, path } of locks) {
    if (kind === "folder" && lstat(path)) {
      (await retry(FOLDER_WAIT_MS, () => lockFolder(path, crashedAt)))?.[Symbol.dispose]();
    }
  }
}

function lockFolder(path: string, crashedAt = -Infinity): Disposable | undefined {
  const release = () => void attempt(() => Deno.removeSync(path));
  makeFolder(dirname(path));
  try {
    Deno.mkdirSync(path);
    return { [Symbol.dispose]: release };
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    const info = lstat(path);
    const made = info ? mtimeOf(info) : Infinity;
    if (Date.now() - made > (made < crashedAt + 1000 ? OWN_ABANDONED_AFTER_MS : ABANDONED_AFTER_MS)) release();
  }
}
