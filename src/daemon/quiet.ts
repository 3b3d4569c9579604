import { attempt } from "../base/errors.ts";
import { list, mtimeOf } from "../base/files.ts";
import { sleep } from "../base/locks.ts";
import { MINUTE } from "../base/time.ts";

/** Deno gives a ctime in whole seconds, so this means between one and two without a write. */
const QUIET_MS = 2000;
/** A folder that is written to for longer is being worked in. */
const LONGEST_WAIT_MS = 15 * MINUTE;
const SLICE_MS = 10;
const REST_FACTOR = 20;

/** Resolves when nothing in a folder has been written for a moment, as at the end of a copy, or when it is gone. */
export async function untilQuiet(folder: string, signal: AbortSignal): Promise<void> {
  for (const deadline = Date.now() + LONGEST_WAIT_MS; Date.now() < deadline && !signal.aborted;) {
    const start = performance.now();
    if (!await isBeingWritten(folder, signal)) return;
    await sleep(Math.min(MINUTE, Math.max(QUIET_MS / 4, (performance.now() - start) * REST_FACTOR)));
  }
}

/** It goes by ctime, since a copy can keep mtimes, and newest folder first, since that is where a copy is at work. */
async function isBeingWritten(folder: string, signal: AbortSignal): Promise<boolean> {
  const since = Date.now() - QUIET_MS;
  const stack = [[folder]];
  let pause = performance.now() + SLICE_MS;
  for (let paths; !signal.aborted && (paths = stack.pop());) {
    const folders: [path: string, time: number][] = [];
    for (const path of paths) {
      const info = attempt(() => Deno.lstatSync(path));
      const time = info ? info.ctime?.getTime() ?? mtimeOf(info) : 0;
      if (time > since && time < Date.now() + QUIET_MS) return true;
      if (info?.isDirectory) folders.push([path, time]);
      if (performance.now() > pause) pause = await sleep(0).then(() => performance.now() + SLICE_MS);
    }
    for (const [path] of folders.sort(([, a], [, b]) => a - b)) {
      stack.push(attempt(() => list(path))?.map(({ name }) => `${path}/${name}`) ?? []);
    }
  }
  return false;
}
