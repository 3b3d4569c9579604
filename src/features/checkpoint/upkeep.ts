import { discard, lstat, mtimeOf, writeAtomic } from "../../base/files.ts";
import { lockFile } from "../../base/locks.ts";
import { DAY } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { collect, discardDrafts } from "../archive/content/upkeep.ts";
import { keyOfPage, readPages } from "./pages.ts";
import { expired } from "./retention.ts";
import { allStores, type CheckpointStore } from "./store.ts";

/** Freeing room means reading every list, so it is done once a day, or when this much has been added. */
const GROWTH = 64 << 20;

/** Drops what is past its time or number, first in a store whose lock the caller holds, and daily on all others. */
export async function tidy(context: Context, store: CheckpointStore): Promise<void> {
  await dropExpired(context, store);
  const mark = store.path("collected");
  const last = lstat(mark);
  const since = last ? mtimeOf(last) : context.now();
  const added = ["content/packs", "clones"]
    .flatMap((sub) => store.names(sub).flatMap((name) => lstat(store.path(sub, name)) ?? []))
    .reduce((sum, info) => sum + (mtimeOf(info) > since ? info.size : 0), 0);
  if (added > GROWTH || context.now() - since > DAY) await freeRoom(store);
  else if (!last) writeAtomic(mark, "", { durable: false });

  const swept = store.path("..", "swept");
  const sweptAt = lstat(swept);
  if (sweptAt && context.now() - mtimeOf(sweptAt) < DAY) return;
  writeAtomic(swept, "", { durable: false });
  for (const other of allStores(context).filter(({ folder }) => folder !== store.folder)) {
    using lock = lockFile(other.path("lock"));
    if (!lock || !await dropExpired(context, other).catch(() => false)) continue;
    if (other.names("checkpoints").length > 0) await freeRoom(other);
    // The lock stays, since another process may be waiting for it.
    else for (const name of other.names(".").filter((name) => name !== "lock")) discard(other.path(name));
  }
}

/** Whether anything was dropped. */
async function dropExpired(context: Context, store: CheckpointStore): Promise<boolean> {
  const dropped = await expired(context, store);
  for (const { id } of dropped) discard(store.path("checkpoints", `${id}.json`));
  return dropped.length > 0;
}

/** Throws, and frees nothing, if a list cannot be read. */
export async function freeRoom(store: CheckpointStore, { thorough = false } = {}): Promise<void> {
  const all = store.checkpoints().flatMap(({ pages }) => pages);
  const pages = [...new Map(all.map((page) => [keyOfPage(page), page])).values()];
  const needed = new Set<string | undefined>();
  for (const page of pages) for (const [hash] of page.chunks) needed.add(hash);
  for (const entry of readPages(store, pages).filter(({ redacted }) => !redacted)) {
    needed.add(entry.clone);
    for (const [hash] of entry.chunks ?? []) needed.add(hash);
  }
  for (const packs of [store.content, store.lists]) {
    discardDrafts(packs.packFolder);
    await collect(packs, (hash) => needed.has(hash), { thorough });
  }
  for (const name of store.names("clones")) if (!needed.has(name)) discard(store.path("clones", name));
  writeAtomic(store.path("collected"), "", { durable: false });
}
