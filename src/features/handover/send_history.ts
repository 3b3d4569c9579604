import { dirname, join, posix } from "node:path";
import type { FolderState, Session } from "../../agents/contract/agent.ts";
import type { PackedFolder, PackedSession } from "../../agents/contract/bundle.ts";
import { digest } from "../../base/builtins.ts";
import { Failure } from "../../base/errors.ts";
import { makeFolder } from "../../base/files.ts";
import { shellWord } from "../../base/text.ts";
import { deliver } from "../../projects/arrivals.ts";
import { isHistory, Owners } from "../../projects/owners.ts";
import { loadState } from "../../projects/state.ts";
import { asHistory, Survey } from "../../projects/stores.ts";
import { transact } from "../../projects/transaction.ts";
import { download } from "./bring_files.ts";
import { ask } from "./connection.ts";
import { editThere } from "./machine.ts";
import { Staging } from "./staging.ts";
import { bytesIn, sameContent, scanHere, taking, type Tree, withStamps } from "./tree.ts";
import type { Belongings, Trip } from "./trip.ts";

/** A session or folder state as it is packed here, with the folder that it gets there. */
export interface Parcel<Item = PackedSession | PackedFolder> {
  survey: Survey;
  item: Item;
  to: string;
}

/** One agent's history, ready to be sent. */
export interface Cargo {
  staging: Staging;
  /** All of it, also what is there already. */
  parcels: Parcel[];
  /** The files to send, in the staging store. */
  files: Tree;
  /** The files among them that were written to there. */
  foreign: string[];
  /** For an agent that imports its sessions: the folder that each file is for. */
  imports: Map<string, string>;
}

/** Up-arrow history is in files that all of a machine's projects share. */
const travels = (item: Session | FolderState): boolean =>
  isHistory(item) && !("kind" in item && item.kind === "prompt history");

const keyOf = ({ item, to }: Parcel): string => "id" in item ? item.id : `${item.kind} ${to}`;
const stampOf = ({ item, to }: Parcel): string =>
  digest(
    "sha1",
    JSON.stringify([to, item.files.map(({ name, stamp, size, mtime }) => [name, stamp ?? [size, mtime]])]),
  );

/** Packs the project's history, and unpacks what has changed since the last time into staging stores. */
export async function stageHistory(trip: Trip, { holdings }: Belongings): Promise<{ cargo: Cargo[]; notes: string[] }> {
  const { context, remote } = trip, owners = new Owners(loadState(context), context.platform.spelling);
  const cargo: Cargo[] = [], notes: string[] = [];
  trip.progress("Packing history");
  for (
    const [agent, held] of Map.groupBy(holdings.filter(({ item }) => travels(item)), ({ survey }) => survey.agent)
  ) {
    const far = await agent.remote?.();
    if (!far || (far.rows && !trip.machine.programs.has(agent.programs[0]))) {
      const cause = far ? `${agent.programs[0]} is not installed on ${remote.name}` : "aht cannot hand that agent over";
      notes.push(`The history of ${agent.label} stays here: ${cause}.`);
      continue;
    }
    const parcels: Parcel[] = [];
    for (const [survey, own] of Map.groupBy(held, ({ survey }) => survey)) {
      const bundle = await survey.reader.pack(survey.store, survey.history, asHistory(own.map(({ item }) => item)));
      for (const item of [...bundle.sessions, ...bundle.folders]) {
        parcels.push({ survey, item, to: trip.outward.apply(owners.folderToday(survey.nameOf(item))) });
      }
    }
    cargo.push(await stage(trip, new Staging(trip, agent, far), parcels));
  }
  return { cargo, notes };
}

async function stage(trip: Trip, staging: Staging, parcels: Parcel[]): Promise<Cargo> {
  const { far, agreement } = staging, imports = new Map<string, string>();
  const known = agreement.names;
  const present: Tree = known.length > 0 ? await staging.scan(taking(known)) : new Map();
  agreement.catchUp(present);
  // Agents clean up old sessions by themselves.
  const complete = agreement.base.keys().every((name) => present.has(name));
  agreement.base = withStamps(new Map(agreement.base.entries().filter(([name]) => present.has(name))), present);
  const changed = parcels.filter((parcel) => !complete || agreement.sent[keyOf(parcel)] !== stampOf(parcel));
  if (!complete) agreement.sent = {};
  if (changed.length === 0) return { staging, parcels, files: new Map(), foreign: [], imports };

  if (far.rows) {
    for (const { item, to } of changed) {
      if (!("id" in item)) continue;
      const { name, text } = far.rows.file(item, to);
      Deno.writeTextFileSync(join(staging.here, name), text);
      imports.set(name, to);
    }
  } else await unpackInto(trip, staging, changed);

  const staged = [...scanHere(staging.here).tree].filter(([name, { kind }]) =>
    kind === "file" && far.travels.test(name)
  );
  const unseen = staged.map(([name]) => name).filter((name) => !present.has(name));
  const there = new Map([...present, ...unseen.length > 0 ? await staging.scan(taking(unseen)) : []]);
  const files: Tree = new Map(), foreign: string[] = [];
  for (const [name, entry] of staged) {
    const theirs = there.get(name), was = agreement.base.get(name);
    if (far.rows) files.set(name, entry);
    else if (sameContent(entry, theirs)) agreement.base.set(name, theirs!);
    else if (!theirs || sameContent(theirs, was)) files.set(name, entry);
    else if (!sameContent(entry, was)) foreign.push(name);
  }
  return { staging, parcels, files, foreign, imports };
}

async function unpackInto(trip: Trip, staging: Staging, parcels: Parcel[]): Promise<void> {
  const { far, agent, store } = staging;
  if (far.seeds) {
    const there = await staging.scan(far.seeds);
    await download(trip, { thereRoot: staging.there, there, incoming: staging.here }, [...there.keys()]);
  }
  makeFolder(store.root);
  const deliveries = parcels.map(({ item, to }) => ({
    item: "id" in item && far.outbound?.(item) || item,
    to,
    paths: trip.outward.with(item.folder, to),
  }));
  // A journal and a lock of its own: nothing in a staging store needs recovering, or should hold up other work.
  const apart = { ...trip.context, dataFolder: join(dirname(staging.here), "aht") };
  const delivered = await transact(
    apart,
    { apply: true },
    async (transaction) => await deliver(transaction, await Survey.of(agent, store), deliveries),
  );
  for (const [{ item }, { result }] of delivered) {
    if (result.status === "done") continue;
    throw new Failure(`${agent.label}'s ${"id" in item ? item.id : item.kind} could not be packed: ${result.reason}`);
  }
}

export async function sendCargo(trip: Trip, { staging, parcels, files, imports }: Cargo): Promise<void> {
  const { connection } = trip, { agreement, here, there, agent, far } = staging, total = bytesIn(files);
  if (files.size > 0) {
    agreement.pending = files;
    trip.record.save();
    if (agreement.base.size === 0) await staging.makeThere();
    const onBytes = (done: number) => trip.progress(`Sending ${agent.label}'s history`, done, total);
    onBytes(0);
    await connection.send({ here, there, names: [...files.keys()], onBytes });
    const catalog = far.catalog?.(staging.farStore, staging.store);
    if (catalog) await editThere(connection, catalog);
    if (far.announce && files.keys().some((name) => !agreement.base.has(name))) {
      const folders = [...new Set(parcels.map(({ to }) => to))];
      await ask(connection, `tell ${agent.label}`, `cd ${shellWord(there)} || exit\n${far.announce(folders)}`);
    }
  }
  if (imports.size > 0) {
    const loads = [...imports].map(([name, folder]) => far.rows!.load(posix.join(there, name), folder));
    await ask(connection, `import into ${agent.label}`, ["as_user", ...loads].join("\n"));
  }
  for (const [name, entry] of files) {
    if (!far.passing?.test(name)) agreement.base.set(name, { ...entry, here: undefined });
  }
  agreement.pending = new Map();
  agreement.sent = Object.fromEntries(parcels.map((parcel) => [keyOf(parcel), stampOf(parcel)]));
}
