import { moverOf } from "../../agents/shared/abilities.ts";
import type { FolderState, Move, Session } from "../../agents/contract/agent.ts";
import { messageOf } from "../../base/errors.ts";
import { PathMap } from "../../base/path_map.ts";
import type { Result } from "../../plan/executor.ts";
import { deliver, type Delivery } from "../../projects/arrivals.ts";
import { type Claim, keyOf, type Placement } from "../../projects/claims.ts";
import { OpenSessions } from "../../projects/open_sessions.ts";
import { asHistory, type Survey } from "../../projects/stores.ts";
import type { Transaction } from "../../projects/transaction.ts";
import { expandBindings } from "./bind.ts";
import { endClaims } from "./read_only.ts";

/** What became of one session or piece of folder state. In a dry run, `done` means that it would be. */
export interface Settled {
  project: string;
  agent: string;
  session?: string;
  state?: string;
  /** `left`: it stays where it is for good, because aht cannot write its agent's store. */
  status: "done" | "waiting" | "failed" | "left";
  reason?: string;
}

/** A claim that can run now, with the item that it names. An open session may have written nothing yet. */
interface Job extends Omit<Move<Session | FolderState>, "item"> {
  claim: Claim;
  item?: Session | FolderState;
  placement: Placement;
}

type Results = Map<Claim, Result>;

const OPEN: Result = { status: "busy", reason: "a session is open" };

/**
 * Brings every store in line with the claims that are due: moves first, then copies. What cannot run now keeps its
 * claim, so calling this again is how a waiting relink finishes and how an interrupted one is planned again.
 */
export async function settle(transaction: Transaction, surveys: Survey[]): Promise<Settled[]> {
  const { claims, options: { apply } } = transaction;
  const results: Results = new Map();
  await expandBindings(transaction, surveys);
  const readOnly = surveys.filter(({ agent, error }) => !agent.mover && !error);
  const left = readOnly.flatMap((survey) => endClaims(transaction, survey));
  transaction.save();
  for (let survey of surveys.filter(({ error }) => !error)) {
    const due = (copies: boolean) =>
      claims.due().filter((claim) => survey.holds(claim) && Boolean(claim.source) === copies);
    for (const [copies, work] of [[false, moveAll], [true, copyAll]] as const) {
      // Again if a file changed between the plan and the act.
      for (let tries = 5; tries > 0 && due(copies).length > 0; tries--) {
        const batch = due(copies);
        const round: Results = new Map();
        await work(transaction, survey, batch, round).catch((error) => {
          for (const claim of batch) {
            if (!round.has(claim)) round.set(claim, { status: "failed", reason: messageOf(error) });
          }
        });
        for (const [claim, result] of round) results.set(claim, result);
        transaction.flush();
        const again = round.values().some(({ status }) => status === "stale");
        if (apply && (again || (!copies && due(true).length > 0))) survey = await survey.again();
        if (!apply || !again || survey.error) break;
      }
    }
  }
  const unread = claims.due().filter((claim) => !surveys.some((survey) => survey.holds(claim) && !survey.error));
  for (const claim of unread) results.set(claim, { status: "busy", reason: `${claim.store} cannot be read` });
  const settled = [...results].map(([{ project, agent, session, state }, result]): Settled => {
    if (result.status === "done") return { project, agent, session, state, status: "done" };
    return {
      project,
      agent,
      session,
      state,
      status: result.status === "busy" ? "waiting" : "failed",
      reason: result.reason,
    };
  });
  for (const { project, agent, session, state } of left) {
    settled.push({ project, agent, session, state, status: "left" });
  }
  for (const reason of new Set(settled.filter(({ status }) => status === "failed").map(({ reason }) => reason))) {
    if (apply) transaction.context.log.write("error", `Not relinked yet: ${reason}`);
  }
  return settled;
}

/** Pairs claims with their items and destinations. */
function jobsOf({ registry, claims, context }: Transaction, survey: Survey, batch: Claim[]): Job[] {
  const { spelling } = context.platform;
  const items = new Map(survey.items.map((item) => [keyOf(survey.nameOf(item)), item]));
  const destination = ({ target, project }: Claim) => target ?? registry.projects.get(project)!.real_path;
  const pairsOf = (group: Claim[]) =>
    [...new Map(group.map((claim) => [claim.root, destination(claim)]))].map(([from, to]) => ({ from, to }));
  // Folders that moved together share one map, for the paths that a session has into its neighbours.
  const together = ({ cause, source }: Claim) => `${cause} ${Boolean(source)}`;
  const maps = new Map(
    Map.groupBy(claims.due(), together).entries().map(([key, group]) => [key, new PathMap(pairsOf(group), spelling)]),
  );
  const own = new Map<string, PathMap>();
  const claimed = claims.byItem();
  return batch.map((claim) => {
    const newRoot = destination(claim);
    const to = spelling.rebase(claim.folder, claim.root, newRoot);
    const key = [together(claim), claim.root, newRoot].join("\0");
    if (!own.has(key)) own.set(key, maps.get(together(claim))!.with(claim.root, newRoot));
    const { before, sameDirectory = false } = claim;
    const placement = { ...claim, to, newRoot };
    // A session that the agent has taken to its destination by itself may still have the old path in other places.
    const there = keyOf({ ...claim, folder: to });
    const arrived = claim.session && !claim.source && !claimed.has(there);
    return {
      claim,
      item: items.get(keyOf(claim)) ?? (arrived ? items.get(there) : undefined),
      to,
      paths: own.get(key)!,
      before,
      sameDirectory,
      placement,
    };
  });
}

function dropClaims({ claims }: Transaction, jobs: Job[]): void {
  const gone = new Set(jobs.map(({ claim }) => claim));
  claims.claims = claims.claims.filter((claim) => !gone.has(claim));
}

async function moveAll(transaction: Transaction, survey: Survey, batch: Claim[], results: Results): Promise<void> {
  survey = await releaseLeftOvers(transaction, survey, batch);
  const { store, history } = survey;
  const { spelling } = store.platform;
  const partWay = transaction.partWay();
  const live = (await survey.live()).filter(({ release }) => transaction.options.apply || !release);
  const open = new OpenSessions(live, spelling);
  const all = jobsOf(transaction, survey, batch);
  const isOpen = ({ claim, placement }: Job) => open.has(claim.session, claim.root, placement.newRoot);
  const isGone = (job: Job) => !job.item && !partWay.has(keyOf(job.claim)) && !(job.claim.session && isOpen(job));
  if (!history.problems?.length) dropClaims(transaction, all.filter(isGone));
  const jobs = all.filter((job) => !isGone(job));

  const inUse = new Set(jobs.filter(isOpen).map(({ claim }) => claim.project));
  const waiting = new Set(
    jobs.filter((job) =>
      partWay.has(keyOf(job.claim)) || (job.claim.session ? isOpen(job) : inUse.has(job.claim.project))
    ),
  );
  // Nothing may move onto an item that has yet to leave.
  const byPlace = Map.groupBy(jobs, (job) => keyOf({ ...job.claim, folder: job.to }));
  for (const job of waiting) for (const next of byPlace.get(keyOf(job.claim)) ?? []) waiting.add(next);
  for (const { claim } of waiting) results.set(claim, OPEN);

  const ready = jobs.filter((job) => !waiting.has(job));
  const leaving = new Set(ready.map(({ item }) => item));
  const staying = new Set(
    history.sessions.filter((session) => !leaving.has(session)).map(({ id, folder }) => `${id} ${folder}`),
  );
  const twins = ready.filter(({ claim, to }) => claim.session && staying.has(`${claim.session} ${to}`));
  const moves = ready.filter((job) => !twins.includes(job));
  const byItem = new Map<object, Job>(ready.map((job) => [job.item!, job]));
  const mover = await moverOf(survey.agent);
  const tasks = await mover.relink(store, history, {
    sessions: moves.filter(({ claim }) => claim.session) as Move<Session>[],
    folders: moves.filter(({ claim }) => !claim.session) as Move<FolderState>[],
  });
  const placementOf = (item: object) => byItem.get(item)?.placement;
  const done = [
    ...await transaction.run(tasks, placementOf),
    ...await joinTwins(transaction, survey, twins, placementOf),
  ];
  for (const [item, result] of done) results.set(byItem.get(item)!.claim, result);
}

/** Has the agent let go of claimed sessions that it only holds for a while after the user has quit. */
async function releaseLeftOvers(transaction: Transaction, survey: Survey, batch: Claim[]): Promise<Survey> {
  const claimed = new Set(batch.map(({ session }) => session));
  const leftOvers = (await survey.live()).filter(({ session, release }) => release && claimed.has(session));
  for (const { release } of leftOvers) {
    const result = await transaction.apply(release!);
    if (result.status !== "done") {
      transaction.note(`${survey.agent.label} did not let go of a session: ${result.reason}`);
    }
  }
  return leftOvers.length > 0 && transaction.options.apply ? await survey.again() : survey;
}

/** Where the destination has a session of the same id, it gets the turns that it lacks, and ours is set aside. */
async function joinTwins(
  transaction: Transaction,
  survey: Survey,
  twins: Job[],
  placementOf: (item: object) => Placement | undefined,
): Promise<Map<object, Result>> {
  const results = new Map<object, Result>();
  const { reader, store, history } = survey;
  const mover = await moverOf(survey.agent);
  for (const { item, to, paths } of twins) {
    const chosen = asHistory([item!]);
    const delivery = { item: (await reader.pack(store, history, chosen)).sessions[0], to, paths };
    const { result } = (await deliver(transaction, survey, [delivery], chosen.sessions)).get(delivery)!;
    const removed = result.status === "done" &&
      await transaction.run(await mover.remove(store, history, chosen), placementOf);
    results.set(item!, removed ? removed.get(item!)! : result);
  }
  return results;
}

/** An open session is copied as far as it has been written: reading it disturbs nothing. */
async function copyAll(transaction: Transaction, survey: Survey, batch: Claim[], results: Results): Promise<void> {
  const { reader, store, history } = survey;
  const partWay = transaction.partWay();
  const jobs = jobsOf(transaction, survey, batch);
  if (!history.problems?.length) {
    dropClaims(
      transaction,
      jobs.filter(({ item, claim }) => !item && !partWay.has(keyOf(claim))),
    );
  }
  // One copy at a time, since an item can be on its way to several.
  const rounds = Map.groupBy(jobs.filter(({ item }) => item), ({ claim }) => claim.project);
  for (const group of rounds.values()) {
    for (const { claim } of group) if (partWay.has(keyOf(claim))) results.set(claim, OPEN);
    const ready = new Map(group.filter(({ claim }) => !results.has(claim)).map((job) => [keyOf(job.claim), job]));
    const bundle = await reader.pack(store, history, asHistory([...ready.values()].map(({ item }) => item!)));
    const deliveries = new Map([...bundle.sessions, ...bundle.folders].map((item): [Delivery, Job] => {
      const key = keyOf(survey.nameOf(item));
      const job = ready.get(key)!;
      ready.delete(key);
      return [{ item, to: job.to, paths: job.paths, id: job.claim.copyId, placement: job.placement }, job];
    }));
    // What the agent does not pack, such as its settings, is not copied.
    dropClaims(transaction, [...ready.values()]);
    for (const [delivery, { result }] of await deliver(transaction, survey, [...deliveries.keys()])) {
      results.set(deliveries.get(delivery)!.claim, result);
    }
  }
}
