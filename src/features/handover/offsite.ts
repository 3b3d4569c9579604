import { basename, dirname, join } from "node:path";
import { BadInput } from "../../base/errors.ts";
import { discard, filesBelow, lstat, makeFolder, stat } from "../../base/files.ts";
import type { Context } from "../../projects/context.ts";
import { backupUnderLock } from "../archive/backup.ts";
import { lockArchive, openForChange, summarise } from "../archive/change.ts";
import { checkPacks } from "../archive/content/check.ts";
import { backupFolder, inArchive, lastCheckFile } from "../archive/layout.ts";
import { addLineage } from "../archive/lineage.ts";
import { readSnapshot } from "../archive/snapshots.ts";
import { sumOf } from "./files/tree.ts";
import {
  downloadCopy,
  filesOfCopy,
  LINEAGE,
  OFFSITE_FOLDER,
  type OffsiteCopy,
  offsiteRemote,
  openCopy,
  PACK,
  SNAPSHOT,
  ZIP,
} from "./offsite_copy.ts";
import { fetchLost } from "./offsite_heal.ts";
import { offsiteState, saveOffsiteState } from "./offsite_state.ts";
import { ask, type Connection, type Reach } from "./remote/connection.ts";
import { connect } from "./remote/ssh.ts";

/** The files that never change, in the order in which they must arrive: content before what refers to it. */
const KINDS = [PACK, ZIP, SNAPSHOT];

export interface Offsite {
  remote: string;
  source: string;
  /** What was added. */
  files: number;
  bytes: number;
  /** Files that were found damaged on their way. None is sent. Of a fetched one, what is sound is used. */
  damaged: string[];
  /** After a fetch: the other machines that have backups there. */
  others?: string[];
}

/** Adds to the copy there what it lacks. Nothing there is ever changed or removed, also when it was thinned here. */
export async function sendOffsite(context: Context, reach: Reach = {}): Promise<Offsite> {
  const remote = offsiteRemote(context).name;
  const here = backupFolder(context);
  using _lock = await lockArchive(context);
  const source = ownSource(context);
  await using copy = await openCopy(context, source, reach);
  const present = new Set(await filesOfCopy(copy));
  const { sound, damaged } = await soundFilesToSend(context, present, reach);
  const began = context.now();
  for (const kind of KINDS) {
    const names = sound.filter((name) => kind.test(name));
    const total = sizeOf(here, names);
    const onBytes = (done: number) => reach.progress?.("Sending backups", done, total);
    await copy.connection.send({ here, there: copy.folder, names, onBytes });
  }
  await sendLineage(context, copy, present);
  saveOffsiteState(context, { remote, sent_at: began });
  return { remote, source, files: sound.length, bytes: sizeOf(here, sound), damaged };
}

/** The name of this machine's folder there. */
function ownSource(context: Context): string {
  const host = Deno.hostname().split(".")[0].replace(/[^\w-]/g, "-");
  const { source = `${host}-${crypto.randomUUID().slice(0, 8)}` } = offsiteState(context);
  saveOffsiteState(context, { source });
  return source;
}

/** A damaged file would stay there for good, so each is read back first, and damage is healed before anything goes. */
async function soundFilesToSend(
  context: Context,
  present: ReadonlySet<string>,
  reach: Reach,
): Promise<{ sound: string[]; damaged: string[] }> {
  const lacked = () =>
    filesBelow(backupFolder(context)).filter((name) => !present.has(name) && KINDS.some((kind) => kind.test(name)));
  const damaged = damagedAmong(context, lacked);
  if (damaged.length === 0) return { sound: lacked(), damaged };
  await backupUnderLock(context, { ...reach, fetchLost: (archive) => fetchLost(context, archive, reach) });
  const stillDamaged = damagedAmong(context, lacked);
  return { sound: lacked().filter((name) => !stillDamaged.includes(name)), damaged };
}

/** Reads files of the archive back, and notes damage for the next backup. They are listed once the archive is open. */
function damagedAmong(context: Context, listFiles: () => string[]): string[] {
  const { content } = openForChange(context);
  const names = listFiles();
  const wanted = new Set(names.map((name) => basename(name)));
  const packs = content.packs.filter(({ name }) => wanted.has(name));
  const soundPacks = new Set(packs).difference(new Set(checkPacks(content, packs)));
  const soundNames = new Set(soundPacks.values().map(({ name }) => name));
  content.saveDamage();
  const snapshots = names.filter((name) => SNAPSHOT.test(name) && !readSnapshot(join(backupFolder(context), name)));
  if (snapshots.length > 0) discard(lastCheckFile(context));
  return [...names.filter((name) => PACK.test(name) && !soundNames.has(basename(name))), ...snapshots];
}

async function sendLineage(context: Context, copy: OffsiteCopy, present: ReadonlySet<string>): Promise<void> {
  const lineage = inArchive(context, "lineage.jsonl");
  const name = stat(lineage) && `lineage/${sumOf(lineage)}.jsonl`;
  if (!name || present.has(name)) return;
  const scratch = join(context.dataFolder, "handover", "offsite");
  makeFolder(dirname(join(scratch, name)));
  Deno.copyFileSync(lineage, join(scratch, name));
  await copy.connection.send({ here: scratch, there: copy.folder, names: [name] }).finally(() => discard(scratch));
}

function sizeOf(folder: string, names: readonly string[]): number {
  return names.reduce((sum, name) => sum + (stat(join(folder, name))?.size ?? 0), 0);
}

/** Adds to the backups here what one machine's copy there has: `from`'s, this machine's, or the only one. */
export async function fetchOffsite(
  context: Context,
  { from, ...reach }: Reach & { from?: string } = {},
): Promise<Offsite> {
  const remote = offsiteRemote(context);
  const here = backupFolder(context);
  const incoming = join(here, ".incoming");
  await using connection = await connect(context, remote, reach);
  const { source, others, folder } = await chooseSource(context, connection, from);
  const copy = { connection, folder };

  using _lock = await lockArchive(context);
  openForChange(context);
  const there = await filesOfCopy(copy);
  const names = KINDS.flatMap((kind) => there.filter((name) => kind.test(name) && !lstat(join(here, name))));
  const lineages = there.filter((name) => LINEAGE.test(name));
  await downloadCopy(copy, [...names, ...lineages], incoming, reach);
  for (const name of names) {
    makeFolder(dirname(join(here, name)));
    Deno.renameSync(join(incoming, name), join(here, name));
  }
  for (const name of lineages) addLineage(inArchive(context, "lineage.jsonl"), join(incoming, name));
  discard(incoming);
  const damaged = damagedAmong(context, () => names);
  summarise(context, openForChange(context));
  return { remote: remote.name, source, files: names.length, bytes: sizeOf(here, names), damaged, others };
}

async function chooseSource(
  context: Context,
  connection: Connection,
  from: string | undefined,
): Promise<{ source: string; others: string[]; folder: string }> {
  const { name } = connection.remote;
  const listing = await ask(connection, "list the backups", `pwd; ls ${OFFSITE_FOLDER} 2>/dev/null`);
  const [home, ...listed] = listing.split("\n");
  const sources = listed.filter((source) => /^[\w-]+$/.test(source));
  if (sources.length === 0) throw new BadInput(`${name} has no backups. aht backup --offsite sends them.`);
  const own = sources.filter((source) => source === offsiteState(context).source);
  const fitting = from ? sources.filter((source) => source.startsWith(from)) : own.length > 0 ? own : sources;
  if (fitting.length !== 1) {
    throw new BadInput(`${name} has the backups of ${sources.join(", ")}. Choose one with --from.`);
  }
  const [source] = fitting;
  return { source, others: sources.filter((other) => other !== source), folder: `${home}/${OFFSITE_FOLDER}/${source}` };
}
