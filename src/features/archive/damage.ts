// What the archive is known to have lost, and the mending of snapshots.
import { join } from "node:path";
import { list, stat } from "../../base/files.ts";
import type { ContentStore } from "./content/store.ts";
import { quarantine } from "./content/upkeep.ts";
import { sessionIdOf } from "./entries.ts";
import type { BeyondHealing, DamagedItem } from "./layout.ts";
import type { Archive, Snapshot } from "./snapshots.ts";

/** The items of some snapshots that need a chunk which is missing, or known to be damaged. No content is read. */
export function damagedItems(
  content: ContentStore,
  snapshots: Iterable<Pick<Snapshot, "key" | "stamp" | "entries">>,
): DamagedItem[] {
  const items = new Map<string, DamagedItem>();
  for (const { key, stamp, entries } of snapshots) {
    for (const entry of entries) {
      const lost = entry.files.filter(({ chunks }) => !content.hasAll(chunks)).map(({ name }) => name);
      if (lost.length === 0) continue;
      const { agent, item } = entry;
      const session = sessionIdOf(entry) ?? null;
      const state = "kind" in item ? item.kind : null;
      const name = JSON.stringify([key, agent, session ?? [state, item.folder]]);
      const files = [...new Set([...items.get(name)?.files ?? [], ...lost])];
      const stamps = [...new Set([...items.get(name)?.stamps ?? [], stamp])];
      items.set(name, { agent, session, state, folder: item.folder, files, stamps });
    }
  }
  return [...items.values()];
}

/** What a restore would lack. An item that has passed to another project counts there. */
export function beyondHealing(archive: Archive): BeyondHealing | undefined {
  const inUse = archive.latestSnapshots().map((latest) => (
    { ...latest, entries: latest.entries.filter(({ state }) => state !== "moved") }
  ));
  const items = damagedItems(archive.content, inUse);
  const snapshots = lostSnapshots(archive).map((name) => join(archive.damagedFolder, name));
  return items.length + snapshots.length > 0 ? { items, snapshots } : undefined;
}

/** The names of the snapshots that were taken out of use with no sound copy. */
export function lostSnapshots(archive: Archive): string[] {
  return list(archive.damagedFolder).map(({ name }) => name).filter((name) => name.endsWith(".json.zst"));
}

export function countDamagedFiles({ content, damaged }: Archive): number {
  return content.packs.filter((pack) => content.isDamaged(pack)).length + damaged.size;
}

/**
 * Writes damaged snapshots again from their spares, and takes the others out of use. One that a sound snapshot covers
 * held nothing of its own. Only under the archive's lock.
 */
export async function mendSnapshots(archive: Archive): Promise<void> {
  for (const [name, { key, at }] of [...archive.damaged]) {
    const spare = archive.snapshot(key, at);
    if (spare) {
      await archive.write([spare]);
      continue;
    }
    const isCovered = archive.latestSnapshot(key)?.covers.includes(at);
    const path = [archive.snapshotFolder, archive.spareFolder].map((folder) => join(folder, name)).find(stat);
    if (path && !isCovered) quarantine(archive.content, path);
    archive.remove(key, at);
  }
}
