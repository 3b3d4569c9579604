import { join } from "node:path";
import type { Agent, Session } from "../../agents/contract/agent.ts";
import { agentNamed } from "../../agents/mod.ts";
import { Failure, messageOf } from "../../base/errors.ts";
import { discard, list } from "../../base/files.ts";
import { PathMap } from "../../base/path_map.ts";
import type { Progress } from "../../base/progress.ts";
import { byteSize } from "../../base/text.ts";
import { DAY } from "../../base/time.ts";
import { freeSpace } from "../../platform/disks.ts";
import { deliver, type Delivered, type Delivery } from "../../projects/arrivals.ts";
import { recordLineage } from "../../projects/lineage.ts";
import { knownFolders, openStore, rootsOf, Survey } from "../../projects/stores.ts";
import type { Transaction } from "../../projects/transaction.ts";
import { folderUnder, itemKey, type Packed, sessionIdOf } from "./entries.ts";
import { retentionOf } from "./retention.ts";

const ROOM_CHECK_FROM = 4 << 20;

/** History on its way back into a store. */
export interface Incoming {
  agent: string;
  /** The store that it came from. It goes there again if this machine has that store. */
  store?: string;
  item: Packed;
  /** The project's folder as the item records it, and where that is now. */
  root: string;
  target: string;
  project?: string;
}

/** Puts the files of items on disk, and gives the reason for each item that it could not. */
export type Fetch = (items: Packed[]) => Promise<Map<object, string>>;

/** What became of one agent's incoming. The counts are of sessions. */
export interface AgentRestored {
  added: number;
  /** They were in the store with fewer turns. */
  continued: number;
  /** The store's version has other turns, so they came in beside it under a new id. */
  diverged: number;
  existing_kept: number;
  failed: number;
  /** The kinds of folder state, such as memory, that were completed. */
  states: string[];
  reasons: string[];
}

export interface PutBack {
  added: number;
  existing_kept: number;
  /** Added sessions that were filed under another folder than they had. */
  cwd_rewrites: number;
  /** Sessions and pieces of folder state. */
  failed: number;
  backends: string[];
  per_backend: Record<string, AgentRestored>;
  /** The sessions that came in, with their ids in the store. */
  sessions: { agent: string; session: string; folder: string }[];
}

type Outcomes = Map<Incoming, Delivered>;

/** A folder for files on their way into a store. It is on the data folder's disk, so that they can be linked there. */
export function scratchFolder({ context, options }: Transaction): Disposable & { path: string } {
  const all = join(context.dataFolder, "scratch"), path = join(all, crypto.randomUUID());
  return {
    path,
    [Symbol.dispose]() {
      // A unit that is part-way needs its files to be finished. Otherwise what a killed run has left goes too.
      const journals = list(join(context.dataFolder, "journal"));
      if (!options.apply) discard(path);
      else if (journals.length === 0) discard(all);
    },
  };
}

export function requireRoom(folder: string, files: readonly { size: number }[]): void {
  const needed = files.reduce((sum, { size }) => sum + size, 0),
    free = needed < ROOM_CHECK_FROM ? Infinity : freeSpace(folder);
  if (free < needed) {
    throw new Failure(`This needs ${byteSize(needed)} free in ${folder}, which has ${byteSize(free)}.`);
  }
}

/**
 * Adds what the agents' stores lack. Files that are streams are fetched only when they are needed. Of the versions of
 * one session, the first in `incoming` gets its id.
 */
export async function putBack(
  transaction: Transaction,
  incoming: readonly Incoming[],
  { fetch, progress }: { fetch?: Fetch; progress?: Progress },
): Promise<PutBack> {
  const outcomes: Outcomes = new Map();
  const folders = [
    ...knownFolders(transaction),
    ...new Set(incoming.map((arrival) => destinationOf(transaction, arrival))),
  ];
  for (const [n, round] of inRounds(transaction, incoming).entries()) {
    for (const [name, batch] of Map.groupBy(round, ({ agent }) => agent)) {
      const agent = agentNamed(name);
      if (!agent) fail(outcomes, batch, "this aht does not know the agent; update it");
      for (const [survey, own] of agent ? await byStore(transaction, agent, batch, folders) : []) {
        progress?.("Restoring", outcomes.size, incoming.length);
        if (survey.error) fail(outcomes, own, `its store could not be read: ${survey.error}`);
        else {
          await fill(transaction, survey, own, { fetch, isFirst: n === 0 }, outcomes)
            .catch((error) => fail(outcomes, own, messageOf(error)));
        }
      }
    }
  }
  transaction.flush();
  return summarise(transaction, outcomes);
}

/** No round has an item twice, so each further version meets the one before it in the store. */
function inRounds({ context }: Transaction, incoming: readonly Incoming[]): Incoming[][] {
  const rounds: Incoming[][] = [];
  const items = Map.groupBy(incoming, (arrival) => itemKey(arrival, context.platform.spelling, arrival.target));
  for (const versions of items.values()) versions.forEach((arrival, n) => (rounds[n] ??= []).push(arrival));
  return rounds;
}

function fail(outcomes: Outcomes, incoming: readonly Incoming[], reason: string): void {
  for (const arrival of incoming) outcomes.set(arrival, { as: "added", result: { status: "failed", reason } });
}

function destinationOf({ context }: Transaction, arrival: Incoming): string {
  return folderUnder(arrival, arrival.target, context.platform.spelling);
}

/** A session goes to the store that has its id, else to the one that it came from, else to the one in use. */
async function byStore(
  { context, registry }: Transaction,
  agent: Agent,
  incoming: readonly Incoming[],
  folders: string[],
): Promise<Map<Survey, Incoming[]>> {
  const surveys = await Promise.all(
    rootsOf(context, agent, registry).map(({ root }) => Survey.of(agent, openStore(context, agent, root, folders))),
  );
  const holders = new Map<string | undefined, Survey>(
    surveys.flatMap((survey) => survey.history.sessions.map(({ id }) => [id, survey])),
  );
  return Map.groupBy(
    incoming,
    (arrival) =>
      holders.get(sessionIdOf(arrival)) ?? surveys.find(({ store }) => store.root === arrival.store) ?? surveys[0],
  );
}

async function fill(
  transaction: Transaction,
  survey: Survey,
  incoming: readonly Incoming[],
  { fetch, isFirst }: { fetch?: Fetch; isFirst: boolean },
  outcomes: Outcomes,
): Promise<void> {
  const { context, id: cause, options } = transaction, { spelling } = context.platform;
  const unchanged = new Set(survey.history.sessions.map(({ id, stamp }) => `${id} ${stamp}`));
  const deliveries = new Map<Delivery, Incoming>();
  for (const arrival of incoming) {
    const { item, root, target } = arrival, paths = new PathMap(root ? [{ from: root, to: target }] : [], spelling);
    if ("id" in item && isFirst && unchanged.has(`${item.id} ${item.stamp}`)) {
      outcomes.set(arrival, { as: "present", id: item.id, result: { status: "done", kept: [] } });
    } else deliveries.set({ item, to: destinationOf(transaction, arrival), paths, spare: true }, arrival);
  }
  await spareFromCleanUp(survey, [...deliveries.keys()], context.now());
  const delivered = await deliver(transaction, survey, [...deliveries.keys()], [], fetch);
  for (const [delivery, outcome] of delivered) outcomes.set(deliveries.get(delivery)!, outcome);

  const moved = [...delivered].flatMap(([delivery, { as, id: session, result }]) => {
    const { agent, item: { folder }, root, target: newRoot, project = "" } = deliveries.get(delivery)!;
    return session && as !== "present" && result.status === "done" && root && root !== newRoot
      ? [{ agent, store: survey.store.root, session, folder, project, root, newRoot, to: delivery.to, cause }]
      : [];
  });
  if (options.apply) recordLineage(context.dataFolder, moved, context.now());
}

/**
 * An agent that deletes by age would take a restored session again at once, so the sessions count as just used, a
 * second apart in their old order. Where a later session was used in the last days, they stay behind it, so that the
 * agent's "continue" still opens that one.
 */
async function spareFromCleanUp(survey: Survey, deliveries: Delivery[], now: number): Promise<void> {
  const rules = await retentionOf(survey).catch(() => ({ days: 0, most: undefined }));
  if (rules?.days === undefined && rules?.most === undefined) return;
  const leeway = (rules.days ?? 0) * DAY / 10, present = Map.groupBy(survey.history.sessions, ({ folder }) => folder);
  const ids = new Set(survey.history.sessions.map(({ id }) => id)),
    updated = ({ item }: Delivery) => (item as Session).updated;
  for (const [folder, group] of Map.groupBy(deliveries.filter(({ item }) => "id" in item), ({ to }) => to)) {
    group.sort((a, b) => updated(b) - updated(a));
    const newest = group.find(({ item }) => !ids.has((item as Session).id)) ?? group[0];
    const latest = (present.get(folder) ?? []).reduce((time, { updated }) => Math.max(time, updated), 0);
    const start = latest > updated(newest) && latest > now - leeway ? Math.min(now, latest) : now;
    group.forEach((delivery, rank) => delivery.touched = start - (rank + 1) * 1000);
  }
}

function summarise(transaction: Transaction, outcomes: Outcomes): PutBack {
  const total: PutBack = {
    added: 0,
    existing_kept: 0,
    cwd_rewrites: 0,
    failed: 0,
    backends: [],
    per_backend: {},
    sessions: [],
  };
  for (const [agent, own] of Map.groupBy(outcomes, ([{ agent }]) => agent)) {
    const row: AgentRestored = {
      added: 0,
      continued: 0,
      diverged: 0,
      existing_kept: 0,
      failed: 0,
      states: [],
      reasons: [],
    };
    const counted = new Set<string>();
    for (const [arrival, { as, id, result }] of own) {
      const { item } = arrival, folder = destinationOf(transaction, arrival);
      if (result.status !== "done") {
        total.failed++;
        if ("id" in item) row.failed++;
        row.reasons.push(`${"id" in item ? item.id : item.kind}: ${result.reason}`);
      } else if (!("id" in item)) {
        if (as !== "present" && !item.minor && !row.states.includes(item.kind)) row.states.push(item.kind);
      } else if (counted.has(item.id) && (as === "present" || as === "added")) {
        // A further version that brings nothing; in a dry run, one that has not met the first.
        continue;
      } else if (as === "present") {
        counted.add(item.id);
        row.existing_kept++;
      } else {
        counted.add(item.id);
        row[as]++;
        total.sessions.push({ agent, session: id!, folder });
        if (folder !== item.folder) total.cwd_rewrites++;
      }
    }
    total.added += row.added + row.continued + row.diverged;
    total.existing_kept += row.existing_kept;
    total.backends.push(agent);
    // An import names its agents as it likes, and assigning to `__proto__` would add no row.
    total.per_backend = { ...total.per_backend, [agent]: row };
  }
  return total;
}
