import { basename, join } from "node:path";
import { digest } from "../../base/builtins.ts";
import { messageOf } from "../../base/errors.ts";
import { discard, list } from "../../base/files.ts";
import type { Context } from "../../projects/context.ts";
import { lostSnapshots } from "../archive/damage.ts";
import { healFrom, lostChunks } from "../archive/heal.ts";
import { backupFolder } from "../archive/layout.ts";
import type { Archive } from "../archive/snapshots.ts";
import { downloadCopy, filesOfCopy, openCopy, PACK } from "./offsite_copy.ts";
import { offsiteState, saveOffsiteState } from "./offsite_state.ts";
import type { Reach } from "./remote/connection.ts";

const PACKS_AT_ONCE = 8;

/** Gets what the archive has lost from this machine's off-site copy, and gives notes. Only under the archive's lock. */
export async function fetchLost(context: Context, archive: Archive, reach: Reach = {}): Promise<string[]> {
  const remote = context.settings.offsite_backup;
  const { source, searched_for } = offsiteState(context);
  const before = describeLoss(archive);
  if (!remote || !source || searched_for === before) return [];
  try {
    await searchCopy(context, archive, source, reach);
  } catch (error) {
    return [`The copy on ${remote} may heal the damage, and the next backup tries again: ${messageOf(error)}`];
  }
  const after = describeLoss(archive);
  saveOffsiteState(context, { searched_for: after });
  return after === before ? [] : [`Fetched damaged parts of the backups from ${remote}.`];
}

function describeLoss(archive: Archive): string {
  return digest("sha256", [...lostChunks(archive), ...lostSnapshots(archive)].sort().join());
}

async function searchCopy(context: Context, archive: Archive, source: string, reach: Reach): Promise<void> {
  await using copy = await openCopy(context, source, reach);
  const incoming = join(backupFolder(context), ".incoming");
  const take = async (names: string[]) => {
    try {
      await downloadCopy(copy, names, incoming, reach);
      await healFrom(archive, join(incoming, "archive"));
    } finally {
      discard(incoming);
    }
  };
  const there = await filesOfCopy(copy);
  const snapshots = lostSnapshots(archive).map((name) => `archive/snapshots/${name}`);
  if (snapshots.length > 0) await take(snapshots.filter((name) => there.includes(name)));

  const { content } = archive;
  const sound = new Set(content.packs.filter((pack) => !content.isDamaged(pack)).map(({ name }) => name));
  const damaged = new Set([...content.packs, ...list(archive.damagedFolder)].map(({ name }) => name));
  const packs = there.filter((name) => PACK.test(name) && !sound.has(basename(name)));
  // A damaged pack's twin is the likeliest to help. Of a missing pack, not even the name is known.
  const { twins = [], others = [] } = Object.groupBy(packs, (name) => damaged.has(basename(name)) ? "twins" : "others");
  if (twins.length > 0) await take(twins);
  while (others.length > 0 && lostChunks(archive).size > 0) await take(others.splice(0, PACKS_AT_ONCE));
}
