import { posix, relative } from "node:path";
import { moverOf } from "../../agents/shared/abilities.ts";
import type { Agent, Reader } from "../../agents/contract/agent.ts";
import {
  type Bundle,
  contentOf,
  type PackedFolder,
  type PackedSession,
  packTree,
} from "../../agents/contract/bundle.ts";
import { eventsOf } from "../../agents/shared/conversation.ts";
import { Failure } from "../../base/errors.ts";
import { lstat, stampOf } from "../../base/files.ts";
import { mapStrings } from "../../base/json.ts";
import { PathMap } from "../../base/path_map.ts";
import { shellWord } from "../../base/text.ts";
import { localStamp } from "../../base/time.ts";
import { deliver, type Delivered, type Delivery } from "../../projects/arrivals.ts";
import { asHistory, enabledAgents, openStore, rootsOf, Survey } from "../../projects/stores.ts";
import type { Transaction } from "../../projects/transaction.ts";
import { download } from "./bring_files.ts";
import { ask } from "./connection.ts";
import { farStoreOf, Staging } from "./staging.ts";
import { sameContent, sumOf, taking, type Tree } from "./tree.ts";
import type { Belongings, Trip } from "./trip.ts";

/** What one agent has written to the project's history there, as a bundle in a staging store. */
export interface Haul extends Bundle {
  staging: Staging;
  reader: Reader;
  there: Tree;
  /** The names among them that differ from what was agreed. */
  changed: Set<string>;
  /** What the driver could not read. It stays there. */
  problems: string[];
}

export interface ReturnedSession {
  agent: string;
  /** Its id here, and the one that it had there. */
  id: string;
  was: string;
  as: Delivered["as"];
}

/** The start of the session id in a file's name, which the files of one session share. */
const familyOf = (name: string): string | undefined =>
  /(?<![0-9a-f])([0-9a-f]{8})(-[0-9a-f]{4}-(?![0-9a-f]{4}-8a47-a470)|\.jsonl?$)/.exec(name)?.[1];

/** Fetches the sessions that have changed there, of every agent that has a store there. */
export async function fetchHistory(trip: Trip): Promise<Haul[]> {
  const { context, machine, connection } = trip, hauls = [];
  const agents: Agent[] = [];
  for (const agent of enabledAgents(context)) {
    const far = await agent.remote?.();
    if (far && (!far.rows || machine.programs.has(agent.programs[0]))) agents.push(agent);
  }
  trip.progress("Fetching history");
  const tests = agents.map((agent) =>
    `[ -e ${shellWord(farStoreOf(context, machine, agent).root)} ] && echo ${agent.name}`
  );
  const used = (await ask(connection, "look for history", tests.join("\n"))).split("\n");
  for (const agent of agents.filter(({ name }) => used.includes(name))) hauls.push(await fetchHaul(trip, agent) ?? []);
  return hauls.flat();
}

async function fetchHaul(trip: Trip, agent: Agent): Promise<Haul | undefined> {
  const staging = new Staging(trip, agent, await agent.remote!()),
    { far, store, agreement } = staging,
    { spelling } = store.platform;
  if (far.rows) await staging.makeThere();
  const there = await staging.scan(
    `${far.locate(staging.farStore, trip.there)}\n${taking(new Set(agreement.names.map(far.folderOf ?? String)))}`,
  );
  agreement.catchUp(there);
  const changed = new Set(there.keys().filter((name) => !sameContent(there.get(name), agreement.base.get(name))));
  if (changed.size === 0) return undefined;
  const families = new Set([undefined, ...changed.values().map(familyOf)]);
  const names = [...there.keys()].filter((name) => families.has(familyOf(name)));
  await download(trip, { thereRoot: staging.there, there, incoming: staging.here }, names);

  const bundle = far.rows ? { ...far.rows.read(packTree("", staging.here)), problems: [] } : await packAll(staging);
  // Whatever the other machine says, only what ran in the project comes back, and only into the project.
  const isOurs = ({ folder }: PackedSession | PackedFolder) =>
    spelling.contains(trip.there, folder) && posix.normalize(folder) === folder;
  const isNews = ({ files }: PackedSession | PackedFolder) =>
    far.rows || files.some(({ path }) => path && changed.has(relative(staging.here, path)));
  // A driver re-points what a session says of its store, and needs to know where that was.
  const toFarStore = new PathMap([{ from: staging.here, to: staging.there }], spelling);
  const chosen = <Item extends PackedSession | PackedFolder>(items: Item[]) =>
    items.filter((item) => isOurs(item) && isNews(item)).map((item) => ({
      ...item,
      detail: JSON.parse(mapStrings(JSON.stringify(item.detail ?? {}), (text) => toFarStore.apply(text))),
    }));
  const [sessions, folders] = [chosen(bundle.sessions), chosen(bundle.folders)];
  return { staging, reader: await agent.reader(), there, changed, problems: bundle.problems, sessions, folders };
}

async function packAll({ agent, store, here, there }: Staging): Promise<Bundle & { problems: string[] }> {
  const { reader, history, error, problems } = await Survey.of(agent, store);
  if (error) throw new Failure(`The history of ${agent.label} that came back could not be read: ${error}`);
  return {
    ...await reader.pack(store, history, history),
    problems: problems.map((text) => text.replaceAll(here, there)),
  };
}

/** The releases of the agent that wrote to the sessions. */
export function writersOf({ reader, sessions }: Haul): string[] {
  return sessions.flatMap((session) =>
    eventsOf(reader, session).flatMap((event) => event.kind === "context" && event.version ? [event.version] : [])
      .toArray()
  );
}

/** Puts a haul into the stores here. Throws Failure if any of it did not get in. */
export async function bringHistory(
  transaction: Transaction,
  trip: Trip,
  { surveys, holdings }: Belongings,
  haul: Haul,
): Promise<ReturnedSession[]> {
  const { context } = trip, { agent, agreement } = haul.staging, returned: ReturnedSession[] = [];
  const own = holdings.filter(({ survey }) => survey.agent === agent), [{ root }] = rootsOf(context, agent);
  const usual = own[0]?.survey ?? surveys.find((survey) => survey.holds({ agent: agent.name, store: root })) ??
    await Survey.of(agent, openStore(context, agent, root, [trip.folder]));
  const holders = new Map(own.flatMap(({ survey, item }) => "id" in item ? [[item.id, survey]] : []));
  const byStore = Map.groupBy(
    [...haul.sessions, ...haul.folders],
    (item) => "id" in item && holders.get(item.id) || usual,
  );

  for (const [survey, items] of byStore) {
    if (survey.error) throw new Failure(survey.problems[0]);
    const mover = await moverOf(survey.agent);
    const taken = new Set(survey.history.sessions.map(({ id }) => id));
    for (const item of items) if ("id" in item) await dropForeignFiles(survey, haul, item);
    const deliveries = items.map((item): Delivery => ({
      item,
      to: trip.homeward.apply(item.folder),
      paths: trip.homeward,
      // An id that another project has here must not lead into that project's history.
      id: "id" in item && taken.has(item.id) && !holders.has(item.id) ? mover.freshId(item.id) : undefined,
    }));
    for (const { item, to } of deliveries) {
      if (!("id" in item)) await mergeNotes(transaction, trip, haul, survey, item, to);
    }
    for (const [{ item }, { as, id, result }] of await deliver(transaction, survey, deliveries)) {
      if (result.status !== "done") {
        throw new Failure(
          `${agent.label}'s ${"id" in item ? item.id : item.kind} was not brought back: ${result.reason}`,
        );
      }
      if ("id" in item) returned.push({ agent: agent.name, id: id!, was: item.id, as });
    }
  }
  transaction.note(...haul.problems.map((problem) => `Left on ${trip.remote.name}: ${problem}`));
  // What could not be read has not come back, so it must go on counting as work done there.
  const isUnread = (name: string) => haul.problems.some((problem) => problem.includes(name));
  agreement.base = new Map(haul.there.entries().filter(([name]) => !isUnread(name)));
  return returned;
}

async function dropForeignFiles(
  { reader, store, history }: Survey,
  { staging }: Haul,
  item: PackedSession,
): Promise<void> {
  const taken = item.files.filter(({ name }) => staging.far.isTaken?.(name, store));
  if (taken.length === 0) return;
  const { sessions } = await reader.pack(
    store,
    history,
    asHistory(history.sessions.filter(({ id }) => id === item.id)),
  );
  const own = new Set(sessions.flatMap(({ files }) => files.map(({ name }) => name)));
  item.files = item.files.filter((file) => !taken.includes(file) || own.has(file.name));
}

/** `unpack` only adds files. Memory is edited in place, so it is merged three ways like the project's own files. */
async function mergeNotes(
  transaction: Transaction,
  { remote, context }: Trip,
  { staging, changed }: Haul,
  { reader, store, history }: Survey,
  theirs: PackedFolder,
  folder: string,
): Promise<void> {
  const states = history.folders.filter((state) => state.kind === theirs.kind && state.folder === folder);
  const ours = (await reader.pack(store, history, asHistory(states))).folders.flatMap(({ files }) => files);
  for (const file of theirs.files) {
    const name = file.path && relative(staging.here, file.path),
      path = ours.find(({ name }) => name === file.name)?.path;
    if (!name || !path || !changed.has(name) || !name.includes("/memory/")) continue;
    const stamp = stampOf(lstat(path)!), sum = sumOf(path), content = contentOf(file);
    if (sum === sumOf(file.path!)) continue;
    const copy = `${path}.aht-conflict-${remote.name}-${localStamp(context.now())}`;
    const untouched = sum === staging.agreement.base.get(name)?.sum;
    const result = await transaction.apply(() =>
      untouched ? { steps: [{ do: "replace", path, stamp, content, mtime: file.mtime }] } : {
        steps: [{ do: "create", path: copy, content }],
        notes: [`${path} changed on both sides. The version from ${remote.name} is ${copy}.`],
      }
    );
    if (result.status !== "done") throw new Failure(`${path} was not brought back: ${result.reason}`);
  }
}
