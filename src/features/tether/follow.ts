import { attempt, messageOf } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { remotesAround } from "../../projects/clones.ts";
import { identityOf, isEmpty, readMarker, writeMarker } from "../../projects/markers.ts";
import { Owners, storeNames } from "../../projects/owners.ts";
import type { Survey } from "../../projects/stores.ts";
import type { Remarks, Transaction } from "../../projects/transaction.ts";
import { bindMoves } from "./bind.ts";
import { acceptMoves, type Conflict, conflictsOf, nameCopies, separateCopies } from "./decide.ts";
import type { Findings, FoundCopy, FoundMove } from "./detect.ts";
import { claimRestOfHome } from "./former_home.ts";
import { type AgentOutcome, outcomesByProject, storeWords } from "./outcome.ts";
import { settle } from "./settle.ts";
import { repairWorktrees } from "./worktrees.ts";

export type MoveChoice = "apply" | "decline" | "ignore";
export type CopyChoice = "duplicate" | "independent" | "ignore";

/** What to do about each finding. */
export interface Choices {
  move(move: FoundMove): MoveChoice;
  copy(copy: FoundCopy): CopyChoice;
  track(found: Findings["news"][number]): boolean;
  /** For the list of operations: the command, and the project whose folder it has moved itself. */
  kind: string;
  movedFolder?: string;
  /** The rest of the former home folder's history follows too. */
  wholeHome?: boolean;
}

export interface MoveDone extends FoundMove {
  status: "relinked" | "path-updated" | "relinked-with-conflicts";
  stores: Record<string, string>;
  agents: AgentOutcome[];
}

export interface CopyDone extends FoundCopy {
  new_uuid: string;
  status: "duplicated" | "claimed-no-history" | "failed";
  stores: Record<string, string>;
  agents: AgentOutcome[];
  error?: string;
}

/** What was done, or in a dry run would be. */
export interface Followed extends Remarks {
  operation?: string;
  moves: MoveDone[];
  copies: CopyDone[];
  conflicts: (Conflict & { status: "conflict-skipped" })[];
  declined: FoundMove[];
  tracked: Findings["news"];
  /** Relinks and copies of earlier runs that had been waiting. */
  continued: { uuid: string; path: string; agents: AgentOutcome[] }[];
  /** Whether anything failed. It keeps its claim, and the next run tries again. */
  failed: boolean;
}

/** Acts on findings: binds history to every moved project, then relinks, copies and tracks as chosen. */
export async function follow(
  transaction: Transaction,
  surveys: Survey[],
  findings: Findings,
  choices: Choices,
): Promise<Followed> {
  const { registry, claims, context } = transaction, { spelling } = context.platform;
  refresh(transaction, findings);
  // A project that is back where its history is brings home what was begun while it was away.
  const returned = findings.present.filter((uuid) => claims.sightings.has(uuid)).map((uuid): FoundMove => {
    const { real_path: path, identity } = registry.projects.get(uuid)!;
    return { uuid, from: path, to: path, sameDirectory: identity === identityOf(path) };
  });
  await bindMoves(transaction, surveys, [...findings.moves, ...returned]);

  const byId = new Map(findings.moves.map((move) => [move.uuid, move]));
  // Only the spelling has changed, so there is nothing to ask.
  const choiceOf = (move: FoundMove): MoveChoice =>
    move.within ? choiceOf(byId.get(move.within)!) : spelling.same(move.from, move.to) ? "apply" : choices.move(move);
  const wanted = findings.moves.filter((move) => choiceOf(move) === "apply"),
    conflicts = conflictsOf(transaction, wanted);
  const blocked = new Set(conflicts.map(({ uuid }) => uuid));
  const moves = wanted.filter(({ uuid, within }) => !blocked.has(uuid) && !blocked.has(within!));
  const declined = findings.moves.filter((move) => !move.within && choiceOf(move) === "decline");
  const tracked = findings.news.filter(choices.track);
  for (const { uuid, path } of tracked) registry.place(uuid, path);
  const copies = nameCopies(
    findings.copies.filter((copy) => registry.projects.has(copy.uuid) && choices.copy(copy) !== "ignore"),
  );
  const duplicates = copies.filter((copy) => choices.copy(copy) === "duplicate");

  const acts = moves.length + copies.length > 0;
  if (acts) {
    transaction.describe({
      kind: choices.kind,
      title: titleOf(moves.filter(({ within }) => !within), copies),
      moves: moves.map(({ uuid, from, to, sameDirectory }) => ({
        uuid,
        from,
        to,
        sameDirectory,
        folder: uuid === choices.movedFolder || undefined,
      })),
      copies: duplicates.map(({ new_uuid: uuid, src: from, copy_path: to }) => ({ uuid, from, to })),
    });
  }
  for (const { uuid, to } of declined) registry.declined.set(uuid, to);
  acceptMoves(transaction, [...moves, ...returned]);
  if (choices.wholeHome) claimRestOfHome(transaction, surveys);
  await separateCopies(transaction, surveys, copies, duplicates);
  const holdings = acts ? new Owners(transaction, spelling).holdings(surveys) : undefined;
  const settled = await settle(transaction, surveys), outcomes = outcomesByProject(settled);
  for (
    const [id, owner] of [
      ...moves.map(({ uuid }) => [uuid, uuid]),
      ...duplicates.map(({ new_uuid, uuid }) => [new_uuid, uuid]),
    ]
  ) {
    const project = registry.projects.get(id);
    if (project) project.stores = storeNames(holdings?.get(owner) ?? [], project.real_path);
  }
  if (moves.length > 0 && transaction.options.apply) await repairWorktrees(transaction, moves);
  if (acts) transaction.note(...surveys.flatMap(({ problems }) => problems));

  const take = (project: string): AgentOutcome[] => {
    const agents = outcomes.get(project) ?? [];
    outcomes.delete(project);
    return agents;
  };
  return {
    operation: acts && transaction.options.apply ? transaction.id : undefined,
    moves: moves.map((move) => {
      const agents = take(move.uuid), troubled = agents.some(({ reasons }) => reasons.length > 0);
      const status = troubled ? "relinked-with-conflicts" : agents.length > 0 ? "relinked" : "path-updated";
      return { ...move, status, stores: storeWords(agents, "renamed"), agents };
    }),
    copies: copies.map((copy) => {
      const agents = take(copy.new_uuid), failed = copy.error || agents.some(({ reasons }) => reasons.length > 0);
      const status = failed ? "failed" : agents.length > 0 ? "duplicated" : "claimed-no-history";
      return { ...copy, status, stores: storeWords(agents, "copied"), agents };
    }),
    conflicts: conflicts.filter(({ within }) => !within).map((conflict) => ({
      ...conflict,
      status: "conflict-skipped",
    })),
    declined,
    tracked,
    continued: [...outcomes].map(([uuid, agents]) => ({
      uuid,
      path: registry.projects.get(uuid)?.real_path ?? uuid,
      agents,
    })),
    failed: settled.some(({ status }) => status === "failed") || copies.some(({ error }) => error),
    ...transaction.remarks,
  };
}

/** Puts back markers that `git clean` took, and keeps identities current: a disk's number can change when it is mounted. */
function refresh(transaction: Transaction, { unmarked, present }: Findings): void {
  const { registry, context, options } = transaction;
  if (!options.apply) return;
  for (const uuid of present) {
    const project = registry.projects.get(uuid)!;
    const path = project.real_path;
    if (attempt(() => identityOf(path)) !== project.identity) registry.replace(uuid, path);
    else project.remotes = remotesAround(context, path) ?? project.remotes;
  }
  for (const { uuid, path } of unmarked.filter(({ path }) => !isEmpty(path))) {
    try {
      // It looks unmarked also when it has just moved on, and whatever is at the path now must keep its own marker.
      if (readMarker(path) !== undefined || identityOf(path) !== registry.projects.get(uuid)!.identity) continue;
      writeMarker(path, uuid);
      context.log.write("info", `Marked ${path}`);
    } catch (error) {
      transaction.note(`The marker of ${path} could not be put back: ${messageOf(error)}`);
    }
  }
}

function titleOf(moves: FoundMove[], copies: FoundCopy[]): string {
  const moved = moves.length === 1 ? `move ${moves[0].from} → ${moves[0].to}` : count(moves.length, "move");
  const copied = copies.length === 1
    ? `copy ${copies[0].src} → ${copies[0].copy_path}`
    : count(copies.length, "copy", "copies");
  return [moves.length > 0 && moved, copies.length > 0 && copied].filter(Boolean).join(", ").replace(
    /^./,
    (c) => c.toUpperCase(),
  );
}
