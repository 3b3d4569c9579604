import { dirname } from "node:path";
import { wrongKeyOf } from "../../agents/shared/wrong_key.ts";
import { attempt, BadInput, messageOf, Refused } from "../../base/errors.ts";
import { count, shellWord } from "../../base/text.ts";
import { realPath } from "../../base/typed_path.ts";
import { type Claim, keyOf } from "../../projects/claims.ts";
import type { Context } from "../../projects/context.ts";
import { identityOf, needsMarker, readMarker, writeMarker } from "../../projects/markers.ts";
import type { Bound } from "../../projects/operations.ts";
import { storeNames } from "../../projects/owners.ts";
import { presenceOf } from "../../projects/presence.ts";
import { isOffLimits } from "../../projects/roots.ts";
import type { Survey } from "../../projects/stores.ts";
import { type Remarks, transact, type Transaction } from "../../projects/transaction.ts";
import { bindMoves } from "../tether/bind.ts";
import { acceptMoves, confirmCopies } from "../tether/decide.ts";
import type { FoundMove } from "../tether/findings.ts";
import { type AgentOutcome, outcomesByProject } from "../tether/outcome.ts";
import { settle } from "../tether/settle.ts";
import { isForgotten, track } from "../tether/track.ts";
import { findProject } from "../tether/untrack.ts";
import { findNamed, holdingsIn, isFolder, surveyClosely } from "./find.ts";
import { type HistoryIndex, indexHistory, selectFolders, type Selection, selectSession } from "./select.ts";

/** What to attach, by one of `from`, `store`, `uuid` and `session`. A path with `session` says where that is. */
export interface BindRequest {
  /** An existing folder, by its real path. */
  to: string;
  from?: string;
  store?: string;
  uuid?: string;
  session?: string;
  /** Folders below `from` whose history stays. */
  except?: readonly string[];
}

export interface Attached extends Remarks {
  applied: boolean;
  operation?: string;
  /** Whether `aht rollback` can take it back. A history that was only joined has no other folder to go back to. */
  reversible: boolean;
  bound: { from: string; to: string; uuid: string | null; agents: AgentOutcome[] }[];
  failed: boolean;
}

/** A selection, and how the project at its target comes about. */
interface Arrival extends Selection {
  /** The folder proves to be a tracked project that has moved. */
  move?: FoundMove;
  revived?: Bound["revived"];
}

/** Attaches history to folders, as one operation. Open sessions wait, as in any relink. */
export function bindHistory(
  context: Context,
  requests: readonly BindRequest[],
  options: { apply: boolean; steps?: boolean },
): Promise<Attached> {
  return transact(context, options, (transaction) => bindWithin(transaction, requests));
}

/** The same as a part of another operation, which `label` names. */
export async function bindWithin(
  transaction: Transaction,
  requests: readonly BindRequest[],
  label?: { kind: string; title: string },
): Promise<Attached> {
  const { context, options } = transaction;
  confirmCopies(transaction);
  // Some agents file history under a hash, which only the old path itself can be matched against.
  const surveys = await surveyClosely(context, transaction, requests.flatMap(({ from }) => from ?? []));
  const index = indexHistory(transaction, surveys);
  const arrivals = requests.flatMap((request) => selectionsOf(transaction, surveys, index, request))
    .map((selection) => examine(transaction, selection)).filter(({ held, move, revived }) =>
      held.length > 0 || move || revived
    );
  if (!label) arrivals.forEach((arrival) => refuseHomeAndRoot(context, arrival));
  const moves = arrivals.flatMap(({ move }) => move ?? []);
  const bound = records(transaction, surveys, arrivals);
  if (arrivals.length > 0) transaction.describe({ kind: "bind", title: titleOf(arrivals), ...label, moves, bound });

  const { claims } = transaction;
  const made = new Map<string, Claim>();
  const projects = arrivals.map((arrival) => claim(transaction, arrival, made));
  claims.claims = [...claims.claims.filter((claim) => claim.source || !made.has(keyOf(claim))), ...made.values()];
  await bindMoves(transaction, surveys, moves);
  acceptMoves(transaction, moves);
  transaction.save();
  arrivals.forEach(({ to, move, revived }, i) => {
    if (options.apply && (move || revived) && needsMarker(to)) {
      marking(transaction, to, () => writeMarker(to, projects[i]));
    }
  });
  const settled = await settle(transaction, surveys);
  const outcomes = outcomesByProject(settled);
  const unread = surveys.some(({ error }) => error);
  transaction.note(...surveys.flatMap(({ problems }) => problems));
  if (unread) transaction.note("Run the same command again once every store can be read.");
  // Earlier relinks that were waiting for these folders have been tried too.
  const shown = new Map(arrivals.map((arrival, i) => [projects[i], arrival as Pick<Selection, "from" | "to">]));
  for (const { from, to } of requests) {
    for (const id of [to, ...transaction.registry.at(to)]) {
      if (outcomes.has(id) && !shown.has(id)) shown.set(id, { from: from ?? to, to });
    }
  }
  return {
    applied: options.apply,
    operation: options.apply && arrivals.length > 0 ? transaction.id : undefined,
    reversible: moves.length + bound.length > 0,
    bound: [...shown].map(([id, { from, to }]) => (
      { from, to, uuid: id === to ? null : id, agents: outcomes.get(id) ?? [] }
    )),
    failed: unread || settled.some(({ status }) => status === "failed"),
    ...transaction.remarks,
  };
}

function selectionsOf(
  transaction: Transaction,
  surveys: Survey[],
  index: HistoryIndex,
  request: BindRequest,
): Selection[] {
  const { context, registry } = transaction;
  const { to, store, uuid, session, except } = request;
  let { from } = request;
  // Agents record a folder with its links resolved, but the old path may have become a link only since.
  const recorded = (path: string) => index.below(path).length > 0;
  if (from !== undefined && !recorded(from) && recorded(realPath(from))) from = realPath(from);
  if (uuid !== undefined) from = registry.projects.get(findProject(transaction, { uuid }))!.real_path;
  if (store !== undefined) from = findNamed(context, transaction, surveys, store).orphan.orig_path;
  return session === undefined
    ? selectFolders(transaction, index, { from: from!, to, except })
    : [selectSession(transaction, surveys, session, to, from)];
}

/**
 * Throws BadInput for a target under which history would belong to no project. A home folder that was renamed is no
 * such case: its projects' history goes to folders that exist below the new one.
 */
function refuseHomeAndRoot(context: Context, { from, to, held }: Selection): void {
  const { home, platform: { spelling } } = context;
  if (from === to || !(spelling.contains(to, home) || dirname(to) === to)) return;
  const places = held.map(({ item }) => spelling.rebase(item.folder, from, to));
  if (to === home && places.some((place) => place !== to && isFolder(place))) return;
  throw new BadInput(`${to} cannot be a project, so the history would show under none. Name the project's own folder.`);
}

/** Finds out whose the target is, before anything changes. Throws Refused if that is in dispute. */
function examine({ registry, claims, context }: Transaction, selection: Selection): Arrival {
  const { from, to } = selection;
  const identity = identityOf(to);
  if (from === to) return selection;
  const own = attempt(() => readMarker(to)) ??
    (identity && registry.projects.entries().find(([, project]) => project.identity === identity)?.[0]);
  const lost = registry.at(from).filter((id) =>
    selection.whole && presenceOf(id, registry.projects.get(id)!) === "absent"
  );
  const occupant = registry.at(to).find((id) => id !== own);
  const project = own && registry.projects.get(own);
  const moved = project && project.real_path !== to;
  if (selection.held.length === 0 && lost.length === 0) return selection;
  if (occupant && (!project || moved)) {
    throw new Refused(
      `Another tracked project still has its history at ${to}. Run aht reconcile if that project has moved, ` +
        `or aht forget --uuid ${shellWord(occupant)} --apply to let this history join it.`,
    );
  }
  if (moved && !lost.includes(own)) {
    throw new Refused(`${to} was moved or copied from ${project.real_path}. Run aht reconcile first.`);
  }
  if (moved) return { ...selection, move: { uuid: own, from, to, sameDirectory: project.identity === identity } };
  const uuid = own || isOffLimits(context, to) ? undefined : lost.find((id) => !claims.lastSeen.has(id));
  return uuid ? { ...selection, revived: { uuid, entry: registry.projects.get(uuid)! } } : selection;
}

/** What a rollback needs. Folder state and twins that meet their like at the target cannot be told apart again. */
function records({ context }: Transaction, surveys: Survey[], arrivals: Arrival[]): Bound[] {
  const there = new Set(holdingsIn(surveys).map(({ survey, item }) => keyOf(survey.nameOf(item))));
  return arrivals.filter(({ from, to, move }) => from !== to && !move).map(({ from, to, held, whole, revived }) => ({
    from,
    to,
    revived,
    partial: whole ? undefined : true,
    items: held.map(({ survey, item }) => {
      const name = survey.nameOf(item);
      const folder = context.platform.spelling.rebase(name.folder, from, to);
      const joined = there.has(keyOf({ ...name, folder })) || (name.state && wrongKeyOf(item));
      return { ...name, joined: joined ? true : undefined };
    }),
  }));
}

/** Adds a selection's claims to `made`, and gives its project's id. For a folder that is not tracked, its path stands in. */
function claim(
  transaction: Transaction,
  { from, to, held, whole, move, revived }: Arrival,
  made: Map<string, Claim>,
): string {
  const { registry, claims, context } = transaction;
  if (move) return move.uuid;
  if (revived) registry.place(revived.uuid, to);
  const trackable = from !== to && !isOffLimits(context, to) && !isForgotten(transaction, to);
  const uuid = revived?.uuid ?? (trackable ? marking(transaction, to, () => track(transaction, to).uuid) : undefined);
  const project = uuid && !claims.lastSeen.has(uuid) ? uuid : to;
  const entry = registry.projects.get(project);
  if (entry) entry.stores = { ...entry.stores, ...storeNames(held, to) };

  const assignment = { project, root: from, target: entry ? undefined : to, cause: transaction.id };
  for (const name of held.map(({ survey, item }) => survey.nameOf(item))) {
    made.set(keyOf(name), { ...name, ...assignment });
  }
  if (from !== to && isFolder(from)) {
    transaction.note(
      `${from} still exists. In ${whole ? "these sessions" : "this session"}, an agent's own undo now acts on ${to}.`,
    );
  }
  return project;
}

/** A folder that cannot be written to gets its history all the same. */
function marking<T>(transaction: Transaction, folder: string, mark: () => T): T | undefined {
  try {
    return mark();
  } catch (error) {
    transaction.note(`${folder} could not be marked, so aht may not follow it: ${messageOf(error)}`);
  }
}

function titleOf(arrivals: Arrival[]): string {
  const [{ from, to }] = arrivals;
  if (arrivals.length > 1) return `Bind the history of ${count(arrivals.length, "folder")}`;
  return from === to ? `Join the history of ${to}` : `Bind ${from} → ${to}`;
}
