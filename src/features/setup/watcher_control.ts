// The watcher is steered through files that it watches, which works alike on every system and signals no process.
import { join } from "node:path";
import { attempt, Failure } from "../../base/errors.ts";
import { discard, readText, stat, writeAtomic } from "../../base/files.ts";
import { parseObject } from "../../base/json.ts";
import { isLocked, retry } from "../../base/locks.ts";

const ANSWER_WAIT_MS = 20_000;

interface Data {
  dataFolder: string;
}

/** What a running watcher says of itself. */
export interface WatcherReport {
  version: 1;
  pid: number;
  aht: string;
  /** It has caught up with what happened before it started. */
  ready: boolean;
  /** Why it polls, if it does. */
  polling?: string;
  folders: number;
  /** The folders that it may not read. */
  denied?: string[];
  /** The id of the last request that it has carried out. */
  answered?: string;
}

export interface WatcherRequest {
  version: 1;
  id: string;
  do: "reload" | "stop";
}

export function watcherFiles({ dataFolder }: Data): Record<"lock" | "report" | "request" | "paused" | "seen", string> {
  return {
    lock: join(dataFolder, "run", "watcher.lock"),
    report: join(dataFolder, "run", "watcher.json"),
    request: join(dataFolder, "run", "request.json"),
    seen: join(dataFolder, "run", "seen.json"),
    paused: join(dataFolder, "paused.json"),
  };
}

export function isWatching(data: Data): boolean {
  return isLocked(watcherFiles(data).lock);
}

export function isPaused(data: Data): boolean {
  return stat(watcherFiles(data).paused) !== undefined;
}

/** Undefined unless a watcher runs and has reported. */
export function watcherReport(data: Data): WatcherReport | undefined {
  return isWatching(data) ? parseObject(attempt(() => readText(watcherFiles(data).report))) : undefined;
}

/** Has the watcher reload or stop, and waits until it has. False when none runs. Throws Failure if it does not answer. */
export async function tellWatcher(data: Data, action: WatcherRequest["do"]): Promise<boolean> {
  if (!isWatching(data)) return false;
  const request: WatcherRequest = { version: 1, id: crypto.randomUUID(), do: action };
  const files = watcherFiles(data);
  writeAtomic(files.request, JSON.stringify(request), { durable: false });
  const done = () => !isWatching(data) || watcherReport(data)?.answered === request.id || undefined;
  if (await retry(ANSWER_WAIT_MS, done)) return true;
  throw new Failure(`The watcher is busy, and will ${action} when it is done. See aht logs --watcher.`);
}

/** A pause lasts until it is lifted, also over a restart. Gives whether a watcher runs. */
export function setPaused(data: Data, paused: boolean): Promise<boolean> {
  if (paused) writeAtomic(watcherFiles(data).paused, `${JSON.stringify({ version: 1 })}\n`);
  else discard(watcherFiles(data).paused);
  return tellWatcher(data, "reload");
}
