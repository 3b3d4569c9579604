import { attempt } from "../../base/errors.ts";
import { discard, lstat, mtimeOf, writeAtomic } from "../../base/files.ts";
import { lockFile } from "../../base/locks.ts";
import { DAY, MINUTE } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { collect, discardDrafts } from "../archive/content/upkeep.ts";
import { readPages } from "./pages.ts";
import { allStores, type Checkpoint, type CheckpointStore } from "./store.ts";

const KEPT_FOR = 30 * DAY;
/** Freeing room means reading every list, so it is done once a day, or when this much has been added. */
const GROWTH = 64 << 20;

/** Drops what is past its time or number, first in a store whose lock the caller holds, and daily on all others. */
export async function tidy(context: Context, store: CheckpointStore): Promise<void> {
  dropOld(context, store);
  const mark = store.path("collected"), last = lstat(mark), since = last ? mtimeOf(last) : context.now();
  const added = ["content/packs", "clones"]
    .flatMap((sub) => store.names(sub).flatMap((name) => lstat(store.path(sub, name)) ?? []))
    .reduce((sum, info) => sum + (mtimeOf(info) > since ? info.size : 0), 0);
  if (added > GROWTH || context.now() - since > DAY) await freeRoom(store);
  else if (!last) writeAtomic(mark, "", { durable: false });

  const swept = store.path("..", "swept"), sweptAt = lstat(swept);
  if (sweptAt && context.now() - mtimeOf(sweptAt) < DAY) return;
  writeAtomic(swept, "", { durable: false });
  for (const other of allStores(context).filter(({ folder }) => folder !== store.folder)) {
    using lock = lockFile(other.path("lock"));
    if (!lock || !attempt(() => dropOld(context, other))) continue;
    if (other.names("checkpoints").length > 0) await freeRoom(other);
    // The lock stays, since another process may be waiting for it.
    else for (const name of other.names(".").filter((name) => name !== "lock")) discard(other.path(name));
  }
}

/** Whether anything was dropped. */
function dropOld({ settings, now }: Context, store: CheckpointStore): boolean {
  const all = store.checkpoints();
  const kept = all.filter((checkpoint, i) => now() - checkpoint.at <= KEPT_FOR && !isEcho(checkpoint, all[i - 1]))
    .slice(0, settings.checkpoint_keep);
  for (const { id } of all.filter((one) => !kept.includes(one))) discard(store.path("checkpoints", `${id}.json`));
  return kept.length < all.length;
}

/** One start can be told twice: by the shell, and then by the agent, which knows the session. */
function isEcho(checkpoint: Checkpoint, next?: Checkpoint): boolean {
  const listOf = ({ pages }: Checkpoint) => JSON.stringify(pages.map(({ chunks }) => chunks));
  return checkpoint.cause === "session" && !checkpoint.session && next?.session !== undefined &&
    next.at - checkpoint.at < MINUTE && listOf(next) === listOf(checkpoint);
}

/** Throws, and frees nothing, if a list cannot be read. */
async function freeRoom(store: CheckpointStore): Promise<void> {
  const all = store.checkpoints().flatMap(({ pages }) => pages);
  const pages = [...new Map(all.map((page) => [page.chunks.join(), page])).values()];
  const needed = new Set<string | undefined>();
  for (const page of pages) for (const [hash] of page.chunks) needed.add(hash);
  for (const entry of readPages(store, pages)) {
    needed.add(entry.clone);
    for (const [hash] of entry.chunks ?? []) needed.add(hash);
  }
  for (const packs of [store.content, store.lists]) {
    discardDrafts(packs.packFolder);
    await collect(packs, (hash) => needed.has(hash));
  }
  for (const name of store.names("clones")) if (!needed.has(name)) discard(store.path("clones", name));
  writeAtomic(store.path("collected"), "", { durable: false });
}
