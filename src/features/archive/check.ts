// The rotating check. Each file has a fixed moment in every period, and the first backup after that moment reads it.
// So the work follows the time that has passed, and after any backup no file has gone unread for longer than a period.
import { readText, writeAtomic } from "../../base/files.ts";
import type { Progress } from "../../base/progress.ts";
import { DAY } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { checkPacks } from "./content/check.ts";
import { bytesIn } from "./content/upkeep.ts";
import { lastCheckFile } from "./layout.ts";
import type { Archive } from "./snapshots.ts";
import { discardDamagedSpare } from "./spares.ts";

/** With a day to the next backup, that makes a week. */
const PERIOD = 6 * DAY;
/** So little is read in a few milliseconds. */
const ALWAYS_READ_BELOW = 1 << 20;

/**
 * Reads back the packs and snapshots whose turn has come, marks what is damaged, and says whether it has read them all.
 * Only under the archive's lock.
 */
export function checkWhatIsDue(context: Context, archive: Archive, progress?: Progress): boolean {
  const { content } = archive;
  const now = context.now();
  const isSmall = bytesIn(content.packs.flatMap(({ rows }) => rows)) < ALWAYS_READ_BELOW;
  const since = isSmall ? NaN : Number(readText(lastCheckFile(context)) || NaN);

  const packs = content.packs.filter(({ name }) => isDue(name, since, now));
  checkPacks(content, packs, (done, total) => progress?.("Checking the backups", done, total));
  content.saveDamage();
  for (const [key, times] of archive.times) {
    if (!isDue(key.slice(-32), since, now)) continue;
    for (const at of times) archive.snapshot(key, at);
    discardDamagedSpare(archive, { key, at: times[0] });
  }
  writeAtomic(lastCheckFile(context), `${now}\n`, { durable: false });
  return packs.length > 0 && packs.length === content.packs.length;
}

/** All is due when the last check's time is unknown, or the clock has gone back. */
function isDue(hash: string, since: number, now: number): boolean {
  if (!(since <= now)) return true;
  const moment = parseInt(hash.slice(0, 12), 16) % PERIOD;
  return Math.floor((now - moment) / PERIOD) > Math.floor((since - moment) / PERIOD);
}
