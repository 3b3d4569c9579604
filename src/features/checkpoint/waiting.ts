// An agent's start waits for the process that takes its checkpoint. That process holds a lock until the files are
// recorded, and leaves the outcome in the locked file. The lock also ends if it is killed.
import { dirname, join } from "node:path";
import { discard, lstat, makeFolder, readText, renameOver, writeAll } from "../../base/files.ts";
import { isLocked, retry } from "../../base/locks.ts";

const START_WAIT_MS = 20_000;
const RECORDED = "recorded";

interface Data {
  dataFolder: string;
}

function fileOf({ dataFolder }: Data, ticket: number): string {
  return join(dataFolder, "run", "checkpoints", `${ticket}`);
}

/** Keeps the start with this ticket waiting. The result lets it go on, with a reason if there is no checkpoint. */
export function holdStart(data: Data, ticket: number): (problem?: string) => void {
  const path = fileOf(data, ticket);
  makeFolder(dirname(path));
  const file = Deno.openSync(`${path}.tmp`, { write: true, createNew: true, mode: 0o600 });
  file.lockSync(true);
  renameOver(`${path}.tmp`, path);
  let isHeld = true;
  return (problem) => {
    if (!isHeld) return;
    isHeld = false;
    using _ = file;
    writeAll(file, problem ?? RECORDED);
  };
}

/** Waits for `holdStart` to let go, and gives sentences for the user. */
export async function awaitRelease(data: Data, ticket: number, waitMs: number): Promise<string[]> {
  const path = fileOf(data, ticket);
  const deadline = performance.now() + waitMs;
  const hasStarted = await retry(Math.min(waitMs, START_WAIT_MS), () => lstat(path));
  const hasEnded = hasStarted && await retry(deadline - performance.now(), () => isLocked(path) ? undefined : true);
  const outcome = hasEnded ? readText(path) : undefined;
  discard(path);
  if (!hasEnded) return ["The checkpoint is not ready, so aht undo may not cover what changes now."];
  if (outcome === RECORDED) return [];
  return [`No checkpoint was taken, so this session cannot be undone: ${outcome || "aht was stopped."}`];
}
