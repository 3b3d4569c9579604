import { dirname, join, posix } from "node:path";
import type { FolderState, Session } from "../../../agents/contract/agent.ts";
import type { PackedFolder, PackedSession } from "../../../agents/contract/bundle.ts";
import { digest } from "../../../base/builtins.ts";
import { Failure } from "../../../base/errors.ts";
import { filesBelow, makeFolder } from "../../../base/files.ts";
import { shellWord } from "../../../base/text.ts";
import { deliver } from "../../../projects/arrivals.ts";
import { isHistory, Owners } from "../../../projects/owners.ts";
import { loadState } from "../../../projects/state.ts";
import { asHistory, Survey } from "../../../projects/stores.ts";
import { transact } from "../../../projects/transaction.ts";
import { download } from "../files/download.ts";
import { ask } from "../remote/connection.ts";
import { editThere } from "../remote/machine.ts";
import { Staging } from "./staging.ts";
import { bytesIn, type Entry, entryAt, sameContent, taking, type Tree, withStamps } from "../files/tree.ts";
import type { ProjectHistory, RemoteCopy } from "../remote_copy.ts";

/** A session or folder state as it is packed here, with the folder that it gets there. */
export interface PackedItem<Item = PackedSession | PackedFolder> {
  survey: Survey;
  item: Item;
  to: string;
}

/** One agent's history, ready to be sent. */
export interface StagedHistory {
  staging: Staging;
  /** All of it, also what is there already. */
  packedItems: PackedItem[];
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

const keyOf = ({ item, to }: PackedItem): string => "id" in item ? item.id : `${item.kind} ${to}`;
const stampOf = ({ item, to }: PackedItem): string =>
  digest(
    "sha1",
    JSON.stringify([to, item.files.map(({ name, stamp, size, mtime }) => [name, stamp ?? [size, mtime]])]),
  );

/** Packs the project's history, and unpacks what has changed since the last time into staging stores. */
export async function stageHistory(
  copy: RemoteCopy,
  { holdings }: ProjectHistory,
): Promise<{ staged: StagedHistory[]; notes: string[] }> {
  const { context, remote } = copy;
  const owners = new Owners(loadState(context), context.platform.spelling);
  const staged: StagedHistory[] = [];
  const notes: string[] = [];
  copy.progress("Packing history");
  for (
    const [agent, held] of Map.groupBy(holdings.filter(({ item }) => travels(item)), ({ survey }) => survey.agent)
  ) {
    const ability = await agent.remote?.();
    if (!ability || (ability.rows && !copy.machine.programs.has(agent.programs[0]))) {
      const cause = ability
        ? `${agent.programs[0]} is not installed on ${remote.name}`
        : "aht cannot hand that agent over";
      notes.push(`The history of ${agent.label} stays here: ${cause}.`);
      continue;
    }
    const packedItems: PackedItem[] = [];
    for (const [survey, own] of Map.groupBy(held, ({ survey }) => survey)) {
      const bundle = await survey.reader.pack(survey.store, survey.history, asHistory(own.map(({ item }) => item)));
      for (const item of [...bundle.sessions, ...bundle.folders]) {
        packedItems.push({ survey, item, to: copy.outward.apply(owners.folderToday(survey.nameOf(item))) });
      }
    }
    staged.push(await stage(copy, new Staging(copy, agent, ability), packedItems));
  }
  return { staged, notes };
}

async function stage(copy: RemoteCopy, staging: Staging, packedItems: PackedItem[]): Promise<StagedHistory> {
  const { ability, agreement } = staging;
  const imports = new Map<string, string>();
  const known = agreement.names;
  const present: Tree = known.length > 0 ? await staging.scan(taking(known)) : new Map();
  agreement.catchUp(present);
  // Agents clean up old sessions by themselves.
  const complete = agreement.base.keys().every((name) => present.has(name));
  agreement.base = withStamps(new Map(agreement.base.entries().filter(([name]) => present.has(name))), present);
  const changed = packedItems.filter((packed) => !complete || agreement.sent[keyOf(packed)] !== stampOf(packed));
  if (!complete) agreement.sent = {};
  if (changed.length === 0) return { staging, packedItems, files: new Map(), foreign: [], imports };

  if (ability.rows) {
    for (const { item, to } of changed) {
      if (!("id" in item)) continue;
      const { name, text } = ability.rows.file(item, to);
      Deno.writeTextFileSync(join(staging.here, name), text);
      imports.set(name, to);
    }
  } else await unpackInto(copy, staging, changed);

  const outgoing = filesBelow(staging.here).filter((name) => ability.ownFiles.test(name))
    .map((name): [string, Entry] => [name, entryAt(join(staging.here, name))!])
    .filter(([, { kind }]) => kind === "file");
  const unseen = outgoing.map(([name]) => name).filter((name) => !present.has(name));
  const there = new Map([...present, ...unseen.length > 0 ? await staging.scan(taking(unseen)) : []]);
  const files: Tree = new Map();
  const foreign: string[] = [];
  for (const [name, entry] of outgoing) {
    const theirs = there.get(name);
    const was = agreement.base.get(name);
    if (ability.rows) files.set(name, entry);
    else if (sameContent(entry, theirs)) agreement.base.set(name, theirs!);
    else if (!theirs || sameContent(theirs, was)) files.set(name, entry);
    else if (!sameContent(entry, was)) foreign.push(name);
  }
  return { staging, packedItems, files, foreign, imports };
}

async function unpackInto(copy: RemoteCopy, staging: Staging, packedItems: PackedItem[]): Promise<void> {
  const { ability, agent, store } = staging;
  if (ability.neededForUnpack) {
    const there = await staging.scan(ability.neededForUnpack);
    await download(copy, { thereRoot: staging.there, there, incoming: staging.here }, [...there.keys()]);
  }
  makeFolder(store.root);
  const deliveries = packedItems.map(({ item, to }) => ({
    item: "id" in item && ability.outbound?.(item) || item,
    to,
    paths: copy.outward.with(item.folder, to),
  }));
  // A journal and a lock of its own: nothing in a staging store needs recovering, or should hold up other work.
  const apart = { ...copy.context, dataFolder: join(dirname(staging.here), "aht") };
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

export async function sendHistory(
  copy: RemoteCopy,
  { staging, packedItems, files, imports }: StagedHistory,
): Promise<void> {
  const { connection } = copy;
  const { agreement, here, there, agent, ability } = staging;
  const total = bytesIn(files);
  if (files.size > 0) {
    agreement.pending = files;
    copy.record.save();
    if (agreement.base.size === 0) await staging.makeThere();
    const onBytes = (done: number) => copy.progress(`Sending ${agent.label}'s history`, done, total);
    onBytes(0);
    await connection.send({ here, there, names: [...files.keys()], onBytes });
    const catalog = ability.catalog?.(staging.remoteStore, staging.store);
    if (catalog) await editThere(connection, catalog);
    if (ability.announce && files.keys().some((name) => !agreement.base.has(name))) {
      const folders = [...new Set(packedItems.map(({ to }) => to))];
      await ask(connection, `tell ${agent.label}`, `cd ${shellWord(there)} || exit\n${ability.announce(folders)}`);
    }
  }
  if (imports.size > 0) {
    const loads = [...imports].map(([name, folder]) => ability.rows!.load(posix.join(there, name), folder));
    await ask(connection, `import into ${agent.label}`, ["as_user", ...loads].join("\n"));
  }
  for (const [name, entry] of files) {
    if (!ability.signalFiles?.test(name)) agreement.base.set(name, { ...entry, here: undefined });
  }
  agreement.pending = new Map();
  agreement.sent = Object.fromEntries(packedItems.map((packed) => [keyOf(packed), stampOf(packed)]));
}
