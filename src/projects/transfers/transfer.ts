// Copies of a user's folder, and moves to another disk. Each is recorded while it runs, so the next run can clear up.
import { dirname, join } from "node:path";
import { attempt, Failure, messageOf, Refused } from "../../base/errors.ts";
import { discard, list, lstat, readText, renameOver, stat, syncFolder, writeAtomic } from "../../base/files.ts";
import { parseObject } from "../../base/json.ts";
import { sleep } from "../../base/locks.ts";
import { count } from "../../base/text.ts";
import { mountOf } from "../../platform/disks.ts";
import { flushDisk } from "../../platform/local_copies.ts";
import type { Context } from "../context.ts";
import { discardTree, FolderCopy } from "./copy.ts";
import { temporaryName, transfersFolder } from "./names.ts";
import { originalIn, removeSource } from "./removal.ts";

/** A file that is being saved is open for a moment. One that stays open through these looks is held. */
const LOOKS_FOR_WRITERS = 5;
const PAUSE_MS = 100;
const MOST_NAMED = 10;

interface Transfer {
  version: 1;
  from: string;
  to: string;
  /** The copy, until it is complete. */
  draft: string;
  /** Where the source of a move is, from its last comparison until it is removed. */
  holder: string;
  /** Where the disks of `from` and `to` are mounted. */
  mounts: [string, string];
}

/** Copies a folder. It appears at `to` only once it is complete and compared. Needs aht's lock. */
export async function copyFolder(context: Context, from: string, to: string): Promise<void> {
  const { transfer, record } = begin(context, from, to);
  try {
    await new FolderCopy(context.platform, transfer.draft, false).make(from);
    publish(transfer);
  } finally {
    discardTree(transfer.draft);
    discard(record);
  }
}

/** Moves a folder to another disk, and gives notes on what had to stay. If it throws, nothing has moved. Needs aht's lock. */
export async function moveAcrossDisks(context: Context, from: string, to: string): Promise<string[]> {
  await refuseWriters(context, from, from);
  const { transfer, record } = begin(context, from, to);
  const original = originalIn(transfer.holder);
  const copy = new FolderCopy(context.platform, transfer.draft, true);
  try {
    await copy.make(from);
    await flushDisk(context, transfer.draft);
    // From here on, nothing more can be saved under the old path.
    Deno.mkdirSync(transfer.holder);
    renameOver(from, original);
    await refuseWriters(context, original, from);
    await copy.update(original);
    await flushDisk(context, transfer.draft);
    publish(transfer);
  } catch (error) {
    const notes = takeBack(transfer);
    discard(record);
    throw notes.length > 0 ? new Failure([messageOf(error), ...notes].join("\n")) : error;
  }
  return await finish(context, transfer, record, copy);
}

/** Takes back or finishes the transfers that a crash has cut short, and gives notes. Needs aht's lock. */
export async function recoverTransfers(context: Context): Promise<string[]> {
  const notes: string[] = [];
  for (const { name } of list(transfersFolder(context))) {
    const record = join(transfersFolder(context), name);
    const transfer: Transfer | undefined = parseObject(readText(record));
    if (!name.endsWith(".json")) discard(record);
    else if (transfer?.version === 1 && areDisksMounted(transfer)) {
      notes.push(...await recover(context, transfer, record));
    }
  }
  return notes;
}

async function recover(context: Context, transfer: Transfer, record: string): Promise<string[]> {
  const { from, to, draft, holder } = transfer;
  const isRemoving = list(holder).some(({ name }) => join(holder, name) !== originalIn(holder));
  if (isRemoving || (lstat(to) && !lstat(draft))) return await finish(context, transfer, record);
  try {
    const notes = takeBack(transfer);
    discard(record);
    return [`The copying of ${from} to ${to} was cut short, and the unfinished copy has been removed.`, ...notes];
  } catch (error) {
    return [`What a cut copying of ${from} has left could not be cleared up yet: ${messageOf(error)}`];
  }
}

function begin(context: Context, from: string, to: string): { transfer: Transfer; record: string } {
  Deno.mkdirSync(dirname(to), { recursive: true });
  const transfer: Transfer = {
    version: 1,
    from,
    to,
    draft: temporaryName(to, "copying"),
    holder: temporaryName(from, "moved"),
    mounts: [mountOf(dirname(from)), mountOf(dirname(to))],
  };
  const record = join(transfersFolder(context), `${crypto.randomUUID()}.json`);
  writeAtomic(record, JSON.stringify(transfer));
  return { transfer, record };
}

function publish({ draft, to }: Transfer): void {
  if (lstat(to)) throw new Refused(`${to} has been made by something else meanwhile.`);
  renameOver(draft, to);
  syncFolder(dirname(to));
}

/** Puts the source back and removes the copy. Gives a note if the source's place is taken. */
function takeBack({ from, draft, holder }: Transfer): string[] {
  const original = originalIn(holder);
  if (lstat(original) && !lstat(from)) renameOver(original, from);
  attempt(() => Deno.removeSync(holder));
  discardTree(draft);
  return lstat(original) ? [`Something else has made ${from} anew. The folder that was there is now ${original}.`] : [];
}

async function finish(
  context: Context,
  { holder, to }: Transfer,
  record: string,
  copy?: FolderCopy,
): Promise<string[]> {
  let staying;
  try {
    staying = await removeSource({ platform: context.platform, holder, to, copy });
    // What could not even be moved, as on a full disk, gets a second try at the next run.
    if (!copy || !lstat(originalIn(holder))) discard(record);
  } catch (error) {
    return [`What is left of the old folder is in ${holder}, until aht's next change: ${messageOf(error)}`];
  }
  if (staying.length === 0) return [];
  const named = staying.slice(0, MOST_NAMED).map((path) => path.slice(holder.length + 1));
  return [
    `Kept in ${holder}, as still open, not the same in ${to}, or not removable: ` +
    `${count(staying.length, "file")} (${named.join(", ")}${staying.length > MOST_NAMED ? ", …" : ""}).`,
  ];
}

function areDisksMounted({ mounts }: Transfer): boolean {
  return mounts.every((mount) => attempt(() => stat(mount) && mountOf(mount) === mount));
}

/** What a program writes to a file that it holds open would go to the old disk, and be deleted there. */
async function refuseWriters({ platform }: Context, folder: string, shownAs: string): Promise<void> {
  let held = platform.processes.writers(folder);
  for (let look = 1; look < LOOKS_FOR_WRITERS && held.length > 0; look++) {
    await sleep(PAUSE_MS);
    const now = new Set(platform.processes.writers(folder).map(({ pid, path }) => `${pid} ${path}`));
    held = held.filter(({ pid, path }) => now.has(`${pid} ${path}`));
  }
  if (held.length === 0) return;
  const [{ pid, path }] = held;
  const program = attempt(() => platform.processes.get(pid)?.name) || "A program";
  throw new Refused(
    `${program} (process ${pid}) has ${shownAs}${path.slice(folder.length)} open for writing, ` +
      "and could not follow it to another disk. Close it, and try again.",
  );
}
