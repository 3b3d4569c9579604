import { join } from "node:path";
import type { PackedFile } from "../../agents/contract/bundle.ts";
import { attempt, Failure } from "../../base/errors.ts";
import { makeFolder, stat } from "../../base/files.ts";
import type { Progress } from "../../base/progress.ts";
import type { Context } from "../../projects/context.ts";
import { type Remarks, transact, type Transaction } from "../../projects/transaction.ts";
import { type Archived, catalog } from "./catalog.ts";
import { runJobs, WorkerPool } from "./content/parallel.ts";
import type { Chunk } from "./content/store.ts";
import { type Entry, isWhole, openEntry, sessionIdOf, sessionNamed } from "./entries.ts";
import { restoreLineage } from "./lineage.ts";
import { type Fetch, type Incoming, type PutBack, putBack, requireRoom, scratchFolder } from "./put_back.ts";
import { unreadNotes } from "./unread.ts";
import { Archive } from "./snapshots.ts";

export interface RestoreOptions {
  apply: boolean;
  steps?: boolean;
  /** Also the earlier versions that hold turns which the latest lacks. */
  versions?: boolean;
  progress?: Progress;
}

export interface Restored extends PutBack, Remarks {
  status: "restored" | "dry-run";
  /** Sessions with an earlier version that holds more, and that was not asked for. */
  earlier_versions: number;
}

/** Something in the archive, and where its project's folder is taken to be. */
export type Wanted = [archived: Archived, target: string];

/** Puts archived items back, and with them any `more` that come from elsewhere. */
export async function restoreItems(
  transaction: Transaction,
  archive: Archive,
  wanted: readonly Wanted[],
  { apply, steps, versions, progress }: RestoreOptions,
  more?: (scratch: string) => Promise<Incoming[]>,
): Promise<Restored> {
  const { context } = transaction, chunks = new Map<PackedFile, readonly Chunk[]>();
  // Two projects can have one session, as when two machines' archives were joined. The one in use goes first.
  const chosen = wanted
    .toSorted(([{ entry: a }], [{ entry: b }]) => Number(!!a.state) - Number(!!b.state) || b.at - a.at)
    .map(([archived, target]) => {
      const all = [archived.entry, ...archived.earlier];
      const entries = versions ? all : usualVersions(transaction, archive, all);
      return { archived, target, entries, hasMore: archived.earlier.some((entry) => !entries.includes(entry)) };
    });
  const incoming = chosen.flatMap(({ archived: { project }, target, entries }) =>
    entries.map((entry) => {
      const { agent, store, root, files } = entry, item = openEntry(archive.content, entry);
      item.files.forEach((file, i) => chunks.set(file, files[i].chunks));
      return { agent, store, item, root, target, project };
    })
  );
  const passedOver = chosen.filter(({ hasMore }) => hasMore).map(({ archived }) => archived.entry);
  for (const kind of new Set(passedOver.flatMap(({ item }) => "kind" in item && !item.minor ? [item.kind] : []))) {
    transaction.note(`An earlier version of the ${kind} holds what the latest lacks. --versions restores that too.`);
  }
  using scratch = scratchFolder(transaction);
  using pool = new WorkerPool(apply ? chunks.keys().reduce((sum, { size }) => sum + size, 0) : 0);
  let fetched = 0;
  const fetch: Fetch = async (items) => {
    const needed = items.flatMap((item) =>
      item.files.filter((file) => chunks.has(file)).map((file) => ({ item, file }))
    );
    if (needed.length === 0 || !(apply || steps)) return new Map();
    const jobs = needed.map(({ file }) => ({
      to: join(scratch.path, `${fetched++}`),
      chunks: chunks.get(file)!,
      size: file.size,
    }));
    requireRoom(scratch.path, jobs);
    makeFolder(scratch.path);
    const { results } = await runJobs(
      archive.content,
      jobs,
      (done, total) => progress?.("Unpacking", done, total),
      pool,
    );
    needed.forEach(({ file }, i) => Object.assign(file, { path: jobs[i].to, stream: undefined, scratch: true }));
    return new Map(results.flatMap(({ error }, i) => error ? [[needed[i].item, error]] : []));
  };
  if (apply) restoreLineage(context);
  const all = [...incoming, ...await more?.(scratch.path) ?? []];
  const outcome = await putBack(transaction, all, { fetch, progress });
  if (apply) context.log.write("info", `Restored ${outcome.added} session(s) from the backups`);
  return {
    status: apply ? "restored" : "dry-run",
    ...outcome,
    earlier_versions: passedOver.filter(sessionIdOf).length,
    ...transaction.remarks,
  };
}

/** Of an item's versions, latest first, those that are restored without `--versions`. */
function usualVersions(transaction: Transaction, { content }: Archive, all: Entry[]): Entry[] {
  const [latest] = all, { item } = latest;
  // Where the latest version is damaged, an earlier one is better than none.
  const best = all.find((entry) => isWhole(content, entry)) ?? latest;
  if (best !== latest) {
    const name = "id" in item ? item.id : `the ${item.kind} of ${item.folder}`;
    transaction.note(`The latest version of ${name} is damaged in the backups, so an earlier one was taken.`);
  }
  // Each account has folder state of its own.
  const others = "id" in item ? [] : all.filter(({ store, state }) => store !== best.store && state !== "earlier");
  return [best, ...others];
}

/**
 * Puts one session back where its project is today, or under `folder`. `sessions` in the result has its id and folder,
 * unless the store already had it.
 */
export function restoreSession(
  context: Context,
  options: RestoreOptions & { session: string; agent?: string; folder?: string },
): Promise<Restored> {
  const { session, agent, folder } = options;
  return transact(context, options, (transaction) => {
    const archive = new Archive(context), all = catalog(context, transaction, archive.latestSnapshots());
    const own = all.filter(({ entry }) => (agent ?? entry.agent) === entry.agent);
    const found = sessionNamed(own, session, unreadNotes(context)).reduce((a, b) => b.entry.at > a.entry.at ? b : a);
    if (!folder && !attempt(() => stat(found.root))?.isDirectory) {
      const lost = found.root ? `Its folder ${found.root} is gone` : "Its folder is not known";
      throw new Failure(`${lost}. Name the folder to restore it to: aht restore PATH --session ${session}`);
    }
    return restoreItems(transaction, archive, [[found, folder ?? found.root]], options);
  });
}
