import { eventsOf } from "../../agents/shared/conversation.ts";
import { BadInput, Refused } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import { PathMap } from "../../base/path_map.ts";
import { count } from "../../base/text.ts";
import { keyOf } from "../../projects/claims.ts";
import type { Context } from "../../projects/context.ts";
import { lineageFile, type LineageRecord, readLineage } from "../../projects/lineage.ts";
import { OpenSessions } from "../../projects/open_sessions.ts";
import { type Operation, readOperations, saveOperation } from "../../projects/operations.ts";
import { type Holding, Owners } from "../../projects/owners.ts";
import { presenceOf } from "../../projects/presence.ts";
import { asHistory, type Survey, surveyStores } from "../../projects/stores.ts";
import { type Remarks, transact, type Transaction } from "../../projects/transaction.ts";
import { confirmCopies } from "./decide.ts";
import { moveFolder } from "./folders.ts";
import { type AgentOutcome, outcomesByProject } from "./outcome.ts";
import { settle, type Settled } from "./settle.ts";
import { unbind } from "./unbind.ts";
import { withdrawAdded } from "./withdraw_added.ts";
import { repairWorktrees } from "./worktrees.ts";

export interface RolledBack extends Remarks {
  applied: boolean;
  operation: Operation;
  /** `folder` says that the folder goes back too. */
  moves: { uuid: string; from: string; to: string; folder: boolean; agents: AgentOutcome[] }[];
  copies: { uuid: string; path: string; agents: AgentOutcome[] }[];
  /** History that had been attached by hand, and goes back. */
  unbound: { from: string; to: string; agents: AgentOutcome[] }[];
  /** What a restore or an import had added. */
  set_aside?: { path: string; agents: AgentOutcome[] }[];
  failed: boolean;
}

type Moved = NonNullable<Operation["moves"]>[number];

/**
 * Plans the inverse of an operation on today's files: its sessions go back with every turn written since, and the
 * move counts as declined. Of a copy's sessions, those that nobody has continued are set aside. An undo's files go back.
 */
export function rollback(
  context: Context,
  options: { id?: string; apply: boolean; steps?: boolean },
): Promise<RolledBack> {
  return transact(context, options, async (transaction) => {
    confirmCopies(transaction);
    const { registry, claims } = transaction, { spelling } = context.platform;
    const operation = choose(readOperations(context), options.id);
    if (operation.files) {
      await (await import("../trees/take_back.ts")).takeBack(transaction, operation);
      if (options.apply) saveOperation(context, { ...operation, rolled_back_by: transaction.id });
      const nothingMoved = { moves: [], copies: [], unbound: [], failed: false };
      return { applied: options.apply, operation, ...nothingMoved, ...transaction.remarks };
    }
    const lineage = readLineage(lineageFile(context.dataFolder)).filter((record) => record.operation === operation.id);
    const moves = operation.moves?.filter(({ uuid }) => registry.projects.has(uuid)) ?? [];
    const bound = operation.bound ?? [];
    refuseConflicts(transaction, [
      ...moves,
      ...bound.flatMap(({ from, to, revived }) => revived ? [{ uuid: revived.uuid, from, to }] : []),
    ]);

    const surveys = await surveyStores(context, transaction), owners = new Owners(transaction, spelling);
    const unreadable = surveys.find(({ error }) => error);
    if (unreadable) throw new Refused(`${unreadable.problems[0]} Nothing was changed.`);
    const holdings = owners.holdings(surveys),
      places = new Map(moves.map(({ uuid }) => [uuid, owners.folderOf(uuid)!]));
    const folder = moves.find((move) => move.folder && canMoveBack(transaction, move));
    const back = new PathMap(folder ? [{ from: folder.to, to: folder.from }] : [], spelling);

    // First, so that a folder which cannot be moved keeps its history.
    if (folder && options.apply) {
      await moveFolder(transaction, folder.to, folder.from);
      await repairWorktrees(transaction, [{ from: folder.to, to: folder.from }]);
    }
    transaction.describe({ kind: "rollback", title: `Rollback of ${operation.id}` });
    const claimed = claims.byItem();
    for (const { uuid: project, from, sameDirectory } of moves) {
      const moved = recorded(lineage, project), whole = back.apply(places.get(project)!) === from;
      for (const { survey, item } of holdings.get(project) ?? []) {
        const name = survey.nameOf(item),
          errand = { cause: transaction.id, target: from },
          waiting = claimed.get(keyOf(name));
        if (waiting) Object.assign(waiting, errand);
        else if (whole || !("id" in item) || moved.has(`${name.agent} ${item.id}`)) {
          claims.claims.push({ ...name, ...errand, project, root: owners.of(name)!.root, sameDirectory });
        }
      }
    }
    for (const { uuid, from } of moves) {
      const place = places.get(uuid)!;
      Object.assign(registry.projects.get(uuid)!, { real_path: from, aliases: undefined, followed_unasked: undefined });
      if (place === from) continue;
      claims.sightings.set(uuid, place);
      registry.declined.set(uuid, place);
    }
    claims.claims = claims.claims.filter(({ source, cause }) => !source || cause !== operation.id);
    unbind(transaction, surveys, operation);
    transaction.save();
    if (options.apply) saveOperation(context, { ...operation, rolled_back_by: transaction.id });
    for (const { uuid, from } of moves.filter(({ uuid, from }) => back.apply(places.get(uuid)!) === from)) {
      registry.place(uuid, from);
      claims.sightings.delete(uuid);
    }

    const added = await withdrawAdded(transaction, surveys, operation.added ?? []);
    const withdrawn = [...added];
    for (const { uuid } of operation.copies ?? []) {
      withdrawn.push(...await withdrawCopies(transaction, uuid, holdings.get(uuid) ?? [], lineage));
    }
    const now = withdrawn.length > 0 ? await Promise.all(surveys.map((survey) => survey.again())) : surveys;
    const settled = [...withdrawn, ...await settle(transaction, now)];
    const outcomes = outcomesByProject(settled.slice(added.length));
    return {
      applied: options.apply,
      operation,
      moves: moves.map(({ uuid, from }) => (
        { uuid, from: places.get(uuid)!, to: from, folder: uuid === folder?.uuid, agents: outcomes.get(uuid) ?? [] }
      )),
      copies: (operation.copies ?? []).map(({ uuid, to }) => ({
        uuid,
        path: owners.folderOf(uuid) ?? to,
        agents: outcomes.get(uuid) ?? [],
      })),
      unbound: [...new Map(bound.map(({ from, to }) => [from, to]))]
        .map(([from, to]) => ({ from: to, to: from, agents: outcomes.get(from) ?? [] })),
      set_aside: [...outcomesByProject(added)].map(([path, agents]) => ({ path, agents })),
      failed: settled.some(({ status }) => status === "failed"),
      ...transaction.remarks,
    };
  });
}

function choose(operations: Operation[], id?: string): Operation {
  const reversible = ({ moves = [], copies = [], bound = [], added = [], files }: Operation) =>
    moves.length + copies.length + bound.length + added.length > 0 || files !== undefined;
  const operation = operations.find((operation) =>
    id === undefined
      ? reversible(operation) && !operation.rolled_back_by && operation.kind !== "rollback"
      : operation.id === id
  );
  if (!operation) throw new BadInput(`There is no operation ${id ?? "to roll back"}. See aht operations.`);
  if (operation.rolled_back_by) throw new Refused(`Operation ${id} has been rolled back already.`);
  if (!reversible(operation)) {
    throw new Refused(`Operation ${id} took no history from one folder to another, so it cannot be rolled back.`);
  }
  return operation;
}

function refuseConflicts({ registry }: Transaction, moves: Moved[]): void {
  for (const { from } of moves) {
    const other = registry.at(from).find((id) => !moves.some(({ uuid }) => uuid === id));
    if (other) {
      throw new Refused(
        `Another tracked project (${other}) is at ${from} now, and its history would be mixed with this one's.`,
      );
    }
  }
}

function canMoveBack({ registry }: Transaction, { uuid, from, to }: Moved): boolean {
  const project = registry.projects.get(uuid)!;
  // An empty folder has no marker yet, and is known by its identity.
  const isThere = ["present", "unmarked"].includes(presenceOf(uuid, project));
  return project.real_path === to && isThere && !lstat(from);
}

/** When each of a project's sessions came to it, by agent and id. */
function recorded(lineage: LineageRecord[], project: string): Map<string, number> {
  return new Map(
    lineage.filter((record) => record.project === project)
      .flatMap(({ agent, sessions, at }) => sessions.map((ids): [string, number] => [`${agent} ${ids.at(-1)}`, at])),
  );
}

async function withdrawCopies(
  transaction: Transaction,
  project: string,
  held: Holding[],
  lineage: LineageRecord[],
): Promise<Settled[]> {
  const copiedAt = recorded(lineage, project), settled: Settled[] = [];
  for (const [survey, holdings] of Map.groupBy(held, ({ survey }): Survey => survey)) {
    const { agent, reader, store, history } = survey,
      { sessions, folders } = asHistory(holdings.map(({ item }) => item));
    // Nothing was copied for an agent that aht can only read.
    if (!agent.mover) continue;
    const open = new OpenSessions(await survey.live(), store.platform.spelling);
    const copies = sessions.filter(({ id }) => copiedAt.has(`${agent.name} ${id}`));
    const packed = (await reader.pack(store, history, { sessions: copies, folders: [] })).sessions;
    const unused = copies.filter(({ id, folder }, i) =>
      !open.has(id, folder) &&
      eventsOf(reader, packed[i]).every(({ time = 0 }) => time <= copiedAt.get(`${agent.name} ${id}`)!)
    );
    if (unused.length < copies.length) {
      transaction.note(
        `${count(copies.length - unused.length, `copied ${agent.label} session`)} had been used since, and stayed.`,
      );
    }
    const kinds = lineage.filter((record) => record.project === project && record.agent === agent.name).flatMap((
      { states },
    ) => states);
    const chosen = {
      sessions: unused,
      folders: unused.length === sessions.length ? folders.filter(({ kind }) => kinds.includes(kind)) : [],
    };
    const mover = await agent.mover();
    const results = await transaction.run(await mover.remove(store, history, chosen));
    for (const item of [...chosen.sessions, ...chosen.folders]) {
      const result = results.get(item)!, done = result.status === "done";
      settled.push({
        project,
        ...survey.nameOf(item),
        status: done ? "done" : "failed",
        reason: done ? undefined : result.reason,
      });
    }
  }
  return settled;
}
