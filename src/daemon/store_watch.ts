import { isAbsolute } from "node:path";
import { attempt, messageOf } from "../base/errors.ts";
import { list, readText, stat, writeAtomic } from "../base/files.ts";
import { asCount, parseObject } from "../base/json.ts";
import { HOUR, MINUTE } from "../base/time.ts";
import { realPath } from "../base/typed_path.ts";
import { watcherFiles } from "../features/setup/watcher_control.ts";
import { reportsOpenFiles, watchChanges } from "../platform/changes.ts";
import { strayClaims } from "../features/tether/strays.ts";
import type { Context } from "../projects/context.ts";
import { identityOf } from "../projects/markers.ts";
import { Owners } from "../projects/owners.ts";
import type { State } from "../projects/state.ts";
import { enabledAgents, rootsOf, surveyStores } from "../projects/stores.ts";

/** Some agents keep whole programs in their store. Watching those would use up the user's watches. */
const MOST_FOLDERS = 10_000;
/** File times lag the clock. */
const CLOCK_SLACK_MS = 2000;
/** Where a write to an open file makes no event: how long after one the stores are polled, and how often otherwise. */
const ACTIVE_MS = HOUR;
const IDLE_POLL_MS = 10 * MINUTE;

/** Notices that agents have written, and where they work. */
export class StoreWatch implements Disposable {
  private readonly watches = new Map<string, { identity?: string; watch?: Disposable }>();
  private stamps?: Set<string>;
  private lastLook = 0;
  private lastWrite = 0;

  constructor(private readonly context: Context, private readonly onChange: (structural: boolean) => void) {}

  get mustPoll(): boolean {
    if (this.watches.values().some(({ watch }) => !watch)) return true;
    if (reportsOpenFiles(this.context.platform)) return false;
    const now = this.context.now();
    return now - this.lastWrite < ACTIVE_MS || now - this.lastLook > IDLE_POLL_MS;
  }

  /** Watches every store that exists, and gives the places of those that do not yet. */
  cover({ registry }: State): string[] {
    const { context } = this;
    const missing: string[] = [];
    for (const { root } of enabledAgents(context).flatMap((agent) => rootsOf(context, agent, registry))) {
      const earlier = this.watches.get(root);
      const exists = attempt(() => stat(root));
      const identity = exists && identityOf(root);
      if (exists && earlier && earlier.identity === identity) continue;
      earlier?.watch?.[Symbol.dispose]();
      this.watches.delete(root);
      if (exists) this.watches.set(root, { identity, watch: this.open(root) });
      if (exists) this.onChange(true);
      else missing.push(root);
    }
    return missing;
  }

  /** Whether any session has changed since the last call, and the folders of those that agents have written to. */
  async changes(
    state: State,
    onWrite?: (agent: string, folder: string) => void,
  ): Promise<{ changed: boolean; folders: string[]; hasStrays: boolean }> {
    const { context } = this;
    const file = watcherFiles(context).seen;
    const now = context.now();
    const earlier = this.stamps;
    // On its very first run the watcher leaves the past to `aht adopt`.
    const seen = asCount(parseObject(readText(file))?.until);
    const since = (seen || now) - CLOCK_SLACK_MS;
    const surveys = await surveyStores(context, state);
    const stamps = new Set<string>();
    const folders = new Set<string>();
    let owners: Owners | undefined;
    let changed = false;
    for (const survey of surveys) {
      for (const session of survey.history.sessions) {
        const stamp = `${session.id} ${session.stamp}`;
        stamps.add(stamp);
        this.lastWrite = Math.max(this.lastWrite, Math.min(now, session.updated));
        if (earlier?.has(stamp) || (!earlier && session.updated < since)) continue;
        changed = true;
        if (session.updated < since) continue;
        const folder = (owners ??= new Owners(state, context.platform.spelling)).folderToday(survey.nameOf(session));
        folders.add(folder);
        onWrite?.(survey.agent.name, folder);
      }
    }
    this.stamps = stamps;
    this.lastLook = now;
    if (changed || !seen) writeAtomic(file, JSON.stringify({ version: 1, until: now }), { durable: false });
    const existing = [...folders].filter((folder) => isAbsolute(folder) && attempt(() => stat(folder)?.isDirectory));
    const hasStrays = (await strayClaims(context, state, surveys)).length > 0;
    return { changed: changed || stamps.size !== (earlier ?? stamps).size, folders: existing.map(realPath), hasStrays };
  }

  [Symbol.dispose](): void {
    for (const { watch } of this.watches.values()) watch?.[Symbol.dispose]();
    this.watches.clear();
  }

  private open(root: string): Disposable | undefined {
    const giveUp = (reason: string) => this.context.log.write("info", `Polling ${root}: ${reason}`);
    try {
      if (isTooLarge(root)) return void giveUp(`it has more than ${MOST_FOLDERS} folders`);
      return watchChanges(this.context, [root], { deep: true }, {
        changed: (path, structural) => isTraceOfReading(path) || this.onChange(structural),
        unknown: () => this.onChange(false),
        failed: (reason) => {
          giveUp(reason);
          this.watches.set(root, { identity: this.watches.get(root)?.identity });
        },
      });
    } catch (error) {
      giveUp(messageOf(error));
    }
  }
}

/** Merely reading a database makes SQLite touch these, so a look at a store would call for the next. */
function isTraceOfReading(path: string): boolean {
  return path.endsWith("-shm") || (path.endsWith("-wal") && !attempt(() => stat(path))?.size);
}

function isTooLarge(root: string): boolean {
  const folders = [root];
  for (const folder of folders) {
    for (const { name, isDirectory } of attempt(() => list(folder)) ?? []) {
      if (isDirectory && folders.push(`${folder}/${name}`) > MOST_FOLDERS) return true;
    }
  }
  return false;
}
