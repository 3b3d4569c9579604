import { dirname } from "node:path";
import type { Survey } from "../projects/stores.ts";
import { attempt, messageOf } from "../base/errors.ts";
import { makeFolder } from "../base/files.ts";
import { deliver } from "../features/live/deliver.ts";
import { LocalNews } from "../features/live/notices.ts";
import { readStores, type Stores } from "../features/live/open.ts";
import { areNoticesOn } from "../features/live/pass.ts";
import { signsFolder } from "../features/live/signs.ts";
import { watchChanges } from "../platform/changes.ts";
import type { Context } from "../projects/context.ts";
import { Agenda } from "./agenda.ts";

/** An agent writes its state and its transcript one after the other, and a look should find both. */
const SETTLE_MS = 200;
const LATEST_MS = 700;
/** A look rests this many times as long as it took. */
const REST_FACTOR = 30;
/** Nothing is written when a process is killed. */
const BUSY_CHECK_MS = 30_000;

/** Gives notices as the files of open sessions change. While none is at work, it has no timer. */
export class NoticeWatch {
  private readonly agenda = new Agenda((error) => this.context.log.write("warn", `No notices: ${messageOf(error)}`));
  private readonly news: LocalNews;
  private readonly watches = new Map<string, Disposable>();
  private stores?: Stores;
  private restMs = SETTLE_MS;

  constructor(private readonly context: Context, private readonly signal: AbortSignal) {
    this.news = new LocalNews(context);
    signal.addEventListener("abort", () => this.agenda.close().then(() => this.cover([])));
    this.storesChanged();
  }

  storesChanged(): void {
    this.stores = undefined;
    if (areNoticesOn(this.context)) this.agenda.within(0, this.look);
  }

  private readonly look = async (): Promise<void> => {
    const { context, news } = this;
    const start = performance.now();
    const stores = this.stores ??= await readStores(context);
    for (const notice of await news.look(stores)) deliver(context, notice);
    // A session that the stores do not have yet is about to be written.
    if (news.open.some(({ session, stored }) => session && !stored)) this.stores = undefined;
    const records = await liveFolders(stores.surveys);
    this.restMs = Math.min(LATEST_MS, Math.max(SETTLE_MS, (performance.now() - start) * REST_FACTOR));
    if (this.signal.aborted) return;
    makeFolder(signsFolder(context));
    // Windows watches only folders.
    const files = news.open.flatMap(({ log }) => log || []);
    const logs = context.platform.name === "windows" ? files.map((file) => dirname(file)) : files;
    this.cover([signsFolder(context), ...records, ...logs]);
    if (news.open.some(({ state }) => state === "working" || state === "waiting")) {
      this.agenda.within(BUSY_CHECK_MS, this.look);
    }
  };

  private cover(paths: string[]): void {
    const { platform } = this.context;
    const drop = (path: string) => {
      this.watches.get(path)?.[Symbol.dispose]();
      this.watches.delete(path);
    };
    for (const path of this.watches.keys()) if (!paths.includes(path)) drop(path);
    for (const path of paths) {
      if (this.watches.has(path)) continue;
      const changed = () => this.agenda.within(this.restMs, this.look);
      const listener = { changed, unknown: changed, failed: () => drop(path) };
      const watch = attempt(() => watchChanges(this.context, [path], { deep: platform.name === "windows" }, listener));
      if (!watch) continue;
      this.watches.set(path, watch);
      // It may have been written since it was read.
      changed();
    }
  }
}

/** The folders in which agents keep a file for each open session. */
async function liveFolders(surveys: readonly Survey[]): Promise<string[]> {
  const folders = surveys.map(async ({ agent, store }) => (await agent.activity?.())?.liveFolder?.(store) ?? []);
  return (await Promise.all(folders)).flat();
}
