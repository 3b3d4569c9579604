import { dirname, join } from "node:path";
import { BadInput } from "../../base/errors.ts";
import { discard, filesBelow, lstat, makeFolder, stat } from "../../base/files.ts";
import { shellWord } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { lockArchive, openForChange, summarise } from "../archive/change.ts";
import { backupFolder, inArchive } from "../archive/layout.ts";
import { addLineage } from "../archive/lineage.ts";
import { download } from "./files/bring.ts";
import { ask, type Reach, type Remote } from "./remote/connection.ts";
import { connect } from "./remote/ssh.ts";
import { offsiteState, saveOffsiteState } from "./offsite_state.ts";
import { remoteNamed } from "./remote/remotes.ts";
import { scanThere, sumOf, taking } from "./files/tree.ts";

/** In the home there, with a folder for each machine that sends. */
const FOLDER = ".aht-offsite";

/** The files that never change, in the order in which they must arrive: content before what refers to it. */
const KINDS = [
  /^archive\/packs\/[0-9a-f]{64}\.pack$|^\w+\/[\d-]+\.(zip|meta\.json)$/,
  /^archive\/snapshots\/\w+\.\d+\.json\.zst$/,
];
/** The lineage grows, so each state of it is a file of its own there. */
const LINEAGE = /^lineage\/[0-9a-f]{64}\.jsonl$/;

export interface Offsite {
  remote: string;
  source: string;
  /** What was added. */
  files: number;
  bytes: number;
  /** After a fetch: the other machines that have backups there. */
  others?: string[];
}

function offsiteRemote(context: Context): Remote {
  const name = context.settings.offsite_backup;
  if (!name) throw new BadInput("No machine keeps the backups. Name one with aht config --set offsite_backup=NAME.");
  return remoteNamed(context, name);
}

/** Adds to the copy there what it lacks. Nothing there is ever changed or removed, also when it was thinned here. */
export async function sendOffsite(context: Context, reach: Reach = {}): Promise<Offsite> {
  const remote = offsiteRemote(context), here = backupFolder(context), began = context.now();
  using _lock = await lockArchive(context);
  const host = Deno.hostname().split(".")[0].replace(/[^\w-]/g, "-");
  const { source = `${host}-${crypto.randomUUID().slice(0, 8)}` } = offsiteState(context);
  saveOffsiteState(context, { source });
  await using connection = connect(context, remote, reach);
  const folder = shellWord(`${FOLDER}/${source}`);
  const there = await ask(
    connection,
    "make the folder",
    `umask 077; mkdir -p ${folder} && cd ${folder} && printf %s "$PWD" || exit`,
  );
  const present = await scanThere(connection, there, { pick: taking(["."]), sums: false });
  const lacked = filesBelow(here).filter((name) => !present.has(name));
  const batches = KINDS.map((kind) => lacked.filter((name) => kind.test(name)));
  const sizeOf = (names: string[]) => names.reduce((sum, name) => sum + (stat(join(here, name))?.size ?? 0), 0);
  for (const names of batches) {
    const total = sizeOf(names);
    await connection.send({ here, there, names, onBytes: (done) => reach.progress?.("Sending backups", done, total) });
  }
  const lineage = inArchive(context, "lineage.jsonl"), name = stat(lineage) && `lineage/${sumOf(lineage)}.jsonl`;
  if (name && !present.has(name)) {
    const scratch = join(context.dataFolder, "handover", "offsite");
    makeFolder(dirname(join(scratch, name)));
    Deno.copyFileSync(lineage, join(scratch, name));
    await connection.send({ here: scratch, there, names: [name] }).finally(() => discard(scratch));
  }
  saveOffsiteState(context, { remote: remote.name, sent_at: began });
  return { remote: remote.name, source, files: batches.flat().length, bytes: sizeOf(batches.flat()) };
}

/** Adds to the backups here what one machine's copy there has: `from`'s, this machine's, or the only one. */
export async function fetchOffsite(
  context: Context,
  { from, ...reach }: Reach & { from?: string } = {},
): Promise<Offsite> {
  const remote = offsiteRemote(context), here = backupFolder(context), incoming = join(here, ".incoming");
  await using connection = connect(context, remote, reach);
  const [home, ...listed] = (await ask(connection, "list the backups", `pwd; ls ${FOLDER} 2>/dev/null`)).split("\n");
  const sources = listed.filter((name) => /^[\w-]+$/.test(name)), own = offsiteState(context).source;
  const fitting = from ? sources.filter((name) => name.startsWith(from)) : sources.includes(own!) ? [own!] : sources;
  if (sources.length === 0) throw new BadInput(`${remote.name} has no backups. aht backup --offsite sends them.`);
  if (fitting.length !== 1) {
    throw new BadInput(`${remote.name} has the backups of ${sources.join(", ")}. Choose one with --from.`);
  }

  using _lock = await lockArchive(context);
  openForChange(context);
  const [source] = fitting, thereRoot = `${home}/${FOLDER}/${source}`;
  const all = [...(await scanThere(connection, thereRoot, { pick: taking(["."]), sums: false })).keys()];
  const names = KINDS.flatMap((kind) => all.filter((name) => kind.test(name) && !lstat(join(here, name))));
  const lineages = all.filter((name) => LINEAGE.test(name));
  const there = await scanThere(connection, thereRoot, { pick: taking([...names, ...lineages]) });
  const progress = (what: string, done = 0, total = 0) => reach.progress?.(what, done, total);
  await download({ connection, progress }, { thereRoot, there, incoming }, [...there.keys()]);
  const arrived = names.filter((name) => there.get(name)?.kind === "file");
  makeFolder(inArchive(context));
  for (const name of arrived) {
    makeFolder(dirname(join(here, name)));
    Deno.renameSync(join(incoming, name), join(here, name));
  }
  for (const name of lineages) addLineage(inArchive(context, "lineage.jsonl"), join(incoming, name));
  discard(incoming);
  summarise(context, openForChange(context));
  const bytes = arrived.reduce((sum, name) => sum + there.get(name)!.size, 0);
  return {
    remote: remote.name,
    source,
    files: arrived.length,
    bytes,
    others: sources.filter((name) => name !== source),
  };
}
