import { posix, relative } from "node:path";
import { moverOf } from "../../../agents/shared/abilities.ts";
import type { Agent, Reader } from "../../../agents/contract/agent.ts";
import {
  type Bundle,
  contentOf,
  type PackedFolder,
  type PackedSession,
  packTree,
} from "../../../agents/contract/bundle.ts";
import { eventsOf } from "../../../agents/shared/conversation.ts";
import { Failure } from "../../../base/errors.ts";
import { lstat, stampOf } from "../../../base/files.ts";
import { mapStrings } from "../../../base/json.ts";
import { PathMap } from "../../../base/path_map.ts";
import { sumOf } from "../../../base/source.ts";
import { shellWord } from "../../../base/text.ts";
import { localStamp } from "../../../base/time.ts";
import { deliver, type Delivered, type Delivery } from "../../../projects/arrivals.ts";
import { asHistory, enabledAgents, openStore, rootsOf, Survey } from "../../../projects/stores.ts";
import type { Transaction } from "../../../projects/transaction.ts";
import { download } from "../files/download.ts";
import { ask } from "../remote/connection.ts";
import { remoteStoreOf } from "../remote/store.ts";
import { Staging } from "./staging.ts";
import { sameContent, taking, type Tree } from "../files/tree.ts";
import type { ProjectHistory, RemoteCopy } from "../remote_copy.ts";

/** What one agent has written to the project's history there, as a bundle in a staging store. */
export interface FetchedHistory extends Bundle {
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
export async function fetchHistory(copy: RemoteCopy): Promise<FetchedHistory[]> {
  const { context, machine, connection } = copy;
  const histories = [];
  const agents: Agent[] = [];
  for (const agent of enabledAgents(context)) {
    const ability = await agent.remote?.();
    if (ability && (!ability.rows || machine.programs.has(agent.programs[0]))) agents.push(agent);
  }
  copy.progress("Fetching history");
  const tests = agents.map((agent) =>
    `[ -e ${shellWord(remoteStoreOf(context, machine, agent).root)} ] && echo ${agent.name}`
  );
  const used = (await ask(connection, "look for history", tests.join("\n"))).split("\n");
  for (const agent of agents.filter(({ name }) => used.includes(name))) {
    histories.push(await fetchAgentHistory(copy, agent) ?? []);
  }
  return histories.flat();
}

async function fetchAgentHistory(copy: RemoteCopy, agent: Agent): Promise<FetchedHistory | undefined> {
  const staging = new Staging(copy, agent, await agent.remote!());
  const { ability, store, agreement } = staging;
  const { spelling } = store.platform;
  if (ability.rows) await staging.makeThere();
  const there = await staging.scan(
    `${ability.locate(staging.remoteStore, copy.there)}\n${
      taking(new Set(agreement.names.map(ability.folderOf ?? String)))
    }`,
  );
  agreement.catchUp(there);
  const changed = new Set(there.keys().filter((name) => !sameContent(there.get(name), agreement.base.get(name))));
  if (changed.size === 0) return undefined;
  const families = new Set([undefined, ...changed.values().map(familyOf)]);
  const names = [...there.keys()].filter((name) => families.has(familyOf(name)));
  await download(copy, { thereRoot: staging.there, there, incoming: staging.here }, names);

  const bundle = ability.rows
    ? { ...ability.rows.read(packTree("", staging.here)), problems: [] }
    : await packAll(staging);
  // Whatever the other machine says, only what ran in the project comes back, and only into the project.
  const isOurs = ({ folder }: PackedSession | PackedFolder) =>
    spelling.contains(copy.there, folder) && posix.normalize(folder) === folder;
  const isNews = ({ files }: PackedSession | PackedFolder) =>
    ability.rows || files.some(({ path }) => path && changed.has(relative(staging.here, path)));
  // A driver re-points what a session says of its store, and needs to know where that was.
  const toRemoteStore = new PathMap([{ from: staging.here, to: staging.there }], spelling);
  const chosen = <Item extends PackedSession | PackedFolder>(items: Item[]) =>
    items.filter((item) => isOurs(item) && isNews(item)).map((item) => ({
      ...item,
      detail: JSON.parse(mapStrings(JSON.stringify(item.detail ?? {}), (text) => toRemoteStore.apply(text))),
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
export function writersOf({ reader, sessions }: FetchedHistory): string[] {
  return sessions.flatMap((session) =>
    eventsOf(reader, session).flatMap((event) => event.kind === "context" && event.version ? [event.version] : [])
      .toArray()
  );
}

/** Puts fetched history into the stores here. Throws Failure if any of it did not get in. */
export async function bringHistory(
  transaction: Transaction,
  copy: RemoteCopy,
  { surveys, holdings }: ProjectHistory,
  fetched: FetchedHistory,
): Promise<ReturnedSession[]> {
  const { context } = copy;
  const { agent, agreement } = fetched.staging;
  const returned: ReturnedSession[] = [];
  const own = holdings.filter(({ survey }) => survey.agent === agent);
  const [{ root }] = rootsOf(context, agent);
  const usual = own[0]?.survey ?? surveys.find((survey) => survey.holds({ agent: agent.name, store: root })) ??
    await Survey.of(agent, openStore(context, agent, root, [copy.folder]));
  const holders = new Map(own.flatMap(({ survey, item }) => "id" in item ? [[item.id, survey]] : []));
  const byStore = Map.groupBy(
    [...fetched.sessions, ...fetched.folders],
    (item) => "id" in item && holders.get(item.id) || usual,
  );

  for (const [survey, items] of byStore) {
    if (survey.error) throw new Failure(survey.problems[0]);
    const mover = await moverOf(survey.agent);
    const taken = new Set(survey.history.sessions.map(({ id }) => id));
    for (const item of items) if ("id" in item) await dropForeignFiles(survey, fetched, item);
    const deliveries = items.map((item): Delivery => ({
      item,
      to: copy.homeward.apply(item.folder),
      paths: copy.homeward,
      // An id that another project has here must not lead into that project's history.
      id: "id" in item && taken.has(item.id) && !holders.has(item.id) ? mover.freshId(item.id) : undefined,
    }));
    for (const { item, to } of deliveries) {
      if (!("id" in item)) await mergeNotes(transaction, copy, fetched, survey, item, to);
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
  transaction.note(...unreadNotes(copy, fetched));
  // What could not be read has not come back, so it must go on counting as work done there.
  const isUnread = (name: string) => fetched.problems.some((problem) => problem.includes(name));
  agreement.base = new Map(fetched.there.entries().filter(([name]) => !isUnread(name)));
  return returned;
}

/** What stays on the other machine because it could not be read. */
export function unreadNotes({ remote }: RemoteCopy, { problems }: FetchedHistory): string[] {
  return problems.map((problem) => `Left on ${remote.name}: ${problem}`);
}

async function dropForeignFiles(
  { reader, store, history }: Survey,
  { staging }: FetchedHistory,
  item: PackedSession,
): Promise<void> {
  const taken = item.files.filter(({ name }) => staging.ability.isTaken?.(name, store));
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
  { remote, context }: RemoteCopy,
  { staging, changed }: FetchedHistory,
  { reader, store, history }: Survey,
  theirs: PackedFolder,
  folder: string,
): Promise<void> {
  const states = history.folders.filter((state) => state.kind === theirs.kind && state.folder === folder);
  const ours = (await reader.pack(store, history, asHistory(states))).folders.flatMap(({ files }) => files);
  for (const file of theirs.files) {
    const name = file.path && relative(staging.here, file.path);
    const path = ours.find(({ name }) => name === file.name)?.path;
    if (!name || !path || !changed.has(name) || !name.includes("/memory/")) continue;
    const stamp = stampOf(lstat(path)!);
    const sum = sumOf({ path });
    const content = contentOf(file);
    if (sum === sumOf({ path: file.path })) continue;
    const conflict = `${path}.aht-conflict-${remote.name}-${localStamp(context.now())}`;
    const untouched = sum === staging.agreement.base.get(name)?.sum;
    const result = await transaction.apply(() =>
      untouched ? { steps: [{ do: "replace", path, stamp, content, mtime: file.mtime }] } : {
        steps: [{ do: "create", path: conflict, content }],
        notes: [`${path} changed on both sides. The version from ${remote.name} is ${conflict}.`],
      }
    );
    if (result.status !== "done") throw new Failure(`${path} was not brought back: ${result.reason}`);
  }
}
