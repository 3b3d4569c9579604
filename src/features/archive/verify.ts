import { join } from "node:path";
import { attempt, Failure } from "../../base/errors.ts";
import { discard, stat } from "../../base/files.ts";
import type { Context } from "../../projects/context.ts";
import type { BackupOptions } from "./backup.ts";
import { lockArchive } from "./change.ts";
import { checkPacks } from "./content/check.ts";
import { damagedItems, lostSnapshots } from "./damage.ts";
import { sessionIdOf } from "./entries.ts";
import { type DamagedItem, inArchive, lastCheckFile } from "./layout.ts";
import { disconnectedNotes } from "./location.ts";
import { missingSnapshots } from "./missing.ts";
import { Archive, type Snapshot, snapshotName } from "./snapshots.ts";

export interface Verified {
  ok: boolean;
  snapshots: number;
  sessions: number;
  damaged: DamagedItem[];
  /** The archive's own files that are damaged. */
  damaged_files: string[];
}

/** Reads all of the archive back. What is damaged is noted, so that the next backup stores it again. */
export async function verify(context: Context, { progress, onWait }: BackupOptions = {}): Promise<Verified> {
  const [disconnected] = disconnectedNotes(context);
  if (disconnected && !stat(inArchive(context))) throw new Failure(disconnected);
  // A copy on a disk that cannot be written to can be checked too, and nobody is changing it.
  const writable = isWritable(inArchive(context));
  using _lock = writable ? await lockArchive(context, onWait) : undefined;
  const archive = new Archive(context);
  const { content } = archive;
  const packs = checkPacks(content, content.packs, (done, total) => progress?.("Reading back", done, total));

  const sessions = new Set<string>();
  let snapshots = 0;
  const counted = (snapshot: Snapshot): Snapshot => {
    snapshots++;
    for (const entry of snapshot.entries.filter(sessionIdOf)) sessions.add(`${entry.agent} ${sessionIdOf(entry)}`);
    return snapshot;
  };
  const damaged = damagedItems(content, archive.snapshots().map(counted));
  const files = [
    ...packs.map(({ path }) => path),
    ...archive.damaged.keys().map((name) => join(archive.snapshotFolder, name)),
    ...missingSnapshots(context).map((id) => join(archive.snapshotFolder, snapshotName(id))),
    ...lostSnapshots(archive).map((name) => join(archive.damagedFolder, name)),
  ];
  if (writable) content.saveDamage();
  const ok = damaged.length + files.length === 0;
  // Only damaged frames are noted, so the next backup has to come across other damage again.
  if (writable && !ok) discard(lastCheckFile(context));
  if (!ok) context.log.write("error", `The backups are damaged: ${damaged.length} item(s), ${files.length} file(s)`);
  return { ok, snapshots, sessions: sessions.size, damaged, damaged_files: files };
}

function isWritable(folder: string): boolean {
  return attempt(() => {
    Deno.utimeSync(folder, new Date(), new Date());
    return true;
  }) ?? false;
}
