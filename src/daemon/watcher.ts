import { dirname, join } from "node:path";
import { attempt, messageOf, Refused } from "../base/errors.ts";
import { discard, readText, stampOf, stat, writeAtomic } from "../base/files.ts";
import { parseObject } from "../base/json.ts";
import { lockFile, retry, sleep } from "../base/locks.ts";
import { run } from "../base/programs.ts";
import { selfCommand, thisBuild } from "../base/self.ts";
import { VERSION } from "../base/version.ts";
import { launcherOf } from "../features/setup/installation.ts";
import { isPaused, watcherFiles, type WatcherReport, watcherReport } from "../features/setup/watcher_control.ts";
import { watchChanges } from "../platform/changes.ts";
import { createFullContext } from "../features/archive/full_context.ts";
import type { Context } from "../projects/context.ts";
import { releaseMemory } from "./memory.ts";
import { WatchRun } from "./watch_run.ts";

/** How often the files that steer the watcher are looked at unprompted, with and without change events. */
const CHECK_MS = 10_000;
const POLL_MS = 500;
/** `aht status` takes the lock for an instant, to see whether it is held. */
const LOCK_WAIT_MS = 500;
const UPGRADE_MS = 1000;
const LULL_MS = 40;
const MOST_LULLS = 10;

/** `upgraded`: the program has been replaced, and the new one should take over. */
export type Ending = "stopped" | "upgraded";

/** Watches until it is stopped. Throws Refused if a watcher runs already. */
export async function runWatcher(first: Context, stop: AbortSignal): Promise<Ending> {
  const files = watcherFiles(first);
  const { dataFolder } = first;
  const log = first.log.as("watcher");
  using lock = await retry(LOCK_WAIT_MS, () => lockFile(files.lock));
  if (!lock) throw new Refused(`A watcher is already running (process ${watcherReport(first)?.pid ?? "unknown"}).`);
  attempt(() => Deno.chmodSync(dataFolder, 0o700));
  discard(files.request);
  log.write("info", `Started, aht ${VERSION}`);

  let report: WatcherReport = { version: 1, pid: Deno.pid, aht: VERSION, ready: false, folders: 0 };
  const tell = (facts: Partial<WatcherReport>) => {
    report = { ...report, ...facts };
    const text = JSON.stringify(report);
    attempt(() => text === readText(files.report) || writeAtomic(files.report, text, { durable: false }));
  };
  const program = new Stamp(thisBuild().main);
  const ownLock = new Stamp(files.lock);
  const settings = new Stamp(first.configFile, files.paused, files.request);
  const state = new Stamp(join(dataFolder, "registry.json"), join(dataFolder, "claims.json"));
  using alarm = new Alarm(first, [dataFolder, dirname(files.request)], stop);
  let watchRun = beginRun(first, tell);
  let replaced = false;
  try {
    for (;;) {
      await alarm.next();
      releaseMemory();
      // Without its lock file, as after `rm -r ~/.aht`, nothing would keep a second watcher out.
      if (stop.aborted || ownLock.changed()) return "stopped";
      replaced ||= program.changed();
      if (replaced && await hasSuccessor(first)) return "upgraded";
      if (state.changed()) watchRun?.stateChanged();
      if (!settings.changed()) continue;
      const request = parseObject(attempt(() => readText(files.request)));
      if (request?.do === "stop") return "stopped";
      await watchRun?.end();
      watchRun = beginRun(first, tell);
      tell({ answered: request?.id });
    }
  } finally {
    await watchRun?.end();
    discard(files.report);
    if (stat(files.lock)) log.write("info", "Stopped");
  }
}

/** An upgrade writes several files, or puts the new version in another folder, which the launcher leads to. */
export async function hasSuccessor(context: Context): Promise<boolean> {
  await sleep(UPGRADE_MS);
  return (await run(successor(context, "version"), { env: context.env, timeoutMs: 30_000 })).ok;
}

/** The command line of the aht that has replaced this one. */
export function successor(context: Context, ...args: string[]): string[] {
  return stat(thisBuild().main) ? selfCommand(args) : [launcherOf(context), ...args];
}

/** A context keeps the settings that it first read, so each run gets its own. None begins while they are broken. */
function beginRun(
  { env, home, dataFolder }: Context,
  tell: (facts: Partial<WatcherReport>) => void,
): WatchRun | undefined {
  const context = createFullContext({ ...env, AHT_HOME: dataFolder }, home);
  context.log = context.log.as("watcher");
  tell({ ready: false, folders: 0, polling: undefined, denied: undefined });
  try {
    if (!isPaused(context)) return new WatchRun(context, tell);
    context.log.write("info", "Paused");
  } catch (error) {
    context.log.write("error", `Nothing is followed until this is fixed: ${messageOf(error)}`);
  }
}

/** Tells whether files have changed since it was last asked. */
class Stamp {
  private readonly paths: string[];
  private last = "";

  constructor(...paths: string[]) {
    this.paths = paths;
    this.changed();
  }

  changed(): boolean {
    const before = this.last;
    this.last = this.paths.map((path) => attempt(() => stampOf(Deno.statSync(path)))).join();
    return this.last !== before;
  }
}

/** Wakes the main loop when something in aht's own folder changes, and now and then. */
class Alarm implements Disposable {
  private bell = Promise.withResolvers<void>();
  private rings = 0;
  private readonly watch?: Disposable;
  private readonly timer: ReturnType<typeof setInterval>;

  constructor(context: Context, folders: string[], stop: AbortSignal) {
    const ring = () => {
      this.rings++;
      this.bell.resolve();
    };
    const listener = { changed: ring, unknown: ring, failed: ring };
    // Windows reports files only to a deep watch, and there that is free.
    this.watch = attempt(() => watchChanges(context, folders, { deep: context.platform.name === "windows" }, listener));
    this.timer = setInterval(ring, this.watch ? CHECK_MS : POLL_MS);
    stop.addEventListener("abort", ring);
    ring();
  }

  /** It lets a writer finish first: Windows can refuse to replace a file while another process looks at it. */
  async next(): Promise<void> {
    await this.bell.promise;
    for (let waits = 0, rings = -1; rings !== this.rings && waits < MOST_LULLS; waits++) {
      rings = this.rings;
      await sleep(LULL_MS);
    }
    this.bell = Promise.withResolvers();
  }

  [Symbol.dispose](): void {
    clearInterval(this.timer);
    this.watch?.[Symbol.dispose]();
  }
}
