import { attempt, messageOf } from "../../base/errors.ts";
import { remotesAround } from "../../projects/clones.ts";
import { identityOf, isEmpty, readMarker, writeMarker } from "../../projects/markers.ts";
import type { Operation, Untracked } from "../../projects/operations.ts";
import { type Holding, Owners, storeNames } from "../../projects/owners.ts";
import type { Survey } from "../../projects/stores.ts";
import type { Remarks, Transaction } from "../../projects/transaction.ts";
import { bindMoves } from "./bind.ts";
import {
  acceptMoves,
  type Conflict,
  conflictsOf,
  dropSucceeded,
  nameCopies,
  separateCopies,
  type SeparatedCopy,
} from "./decide.ts";
import type { Findings, FoundCopy, FoundMove } from "./findings.ts";
import { claimRestOfHome } from "./former_home.ts";
import { type AgentOutcome, outcomesByProject, storeWords } from "./outcome.ts";
import { reclaimLeftBehind } from "./read_only.ts";
import { movesOfReplaced, replacedNote } from "./replaced.ts";
import { settle, type Settled } from "./settle.ts";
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
  /** No question could be shown, so no history moves but that of the folders that have. */
  isUnasked?: boolean;
  /** Declines that were forgotten as a part of the same operation. */
  cleared?: { uuid: string; to: string }[];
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

/** The findings that are acted on. */
interface Decisions {
  moves: FoundMove[];
  conflicts: Conflict[];
  succeeded: Untracked[];
  /** Only those that were not declined before. */
  declined: FoundMove[];
  tracked: Findings["news"];
  copies: SeparatedCopy[];
  /** The copies that get their source's history. */
  duplicates: SeparatedCopy[];
}

/** Acts on findings: binds history to every moved project, then relinks, copies and tracks as chosen. */
export async function follow(
  transaction: Transaction,
  surveys: Survey[],
  findings: Findings,
  choices: Choices,
): Promise<Followed> {
  const { registry, context, options } = transaction;
  refresh(transaction, findings);
  const returned = returnedProjects(transaction, findings);
  const choiceOf = moveChoices(transaction, findings, choices);
  const wanted = findings.moves.filter((move) => choiceOf(move) === "apply");
  const replaced = choices.isUnasked ? [] : movesOfReplaced(transaction, findings, wanted);
  await bindMoves(transaction, surveys, [...findings.moves, ...replaced, ...returned]);
  transaction.note(...replaced.filter((move) => move.replaced).map(replacedNote));

  const declines = findings.moves.filter((move) => !move.within && choiceOf(move) === "decline");
  const decisions = decide(transaction, findings, choices, { wanted: [...wanted, ...replaced], declines });
  const { moves, copies, duplicates, declined } = decisions;
  const operation = operationOf(decisions, choices);
  if (operation) transaction.describe(operation);
  for (const { uuid, to } of declined) registry.declined.set(uuid, to);
  acceptMoves(transaction, [...moves, ...returned]);
  if (choices.wholeHome) claimRestOfHome(transaction, surveys);
  await separateCopies(transaction, surveys, copies, duplicates);

  const acts = moves.length + copies.length > 0;
  const holdings = acts ? new Owners(transaction, context.platform.spelling).holdings(surveys) : undefined;
  reclaimLeftBehind(transaction, surveys, moves.map(({ uuid }) => uuid));
  const settled = await settle(transaction, surveys);
  if (holdings) updateStoreNames(transaction, decisions, holdings);
  if (moves.length > 0 && options.apply) await repairWorktrees(transaction, moves);
  if (acts) transaction.note(...surveys.flatMap(({ problems }) => problems));
  return {
    operation: operation && options.apply ? transaction.id : undefined,
    ...resultOf(transaction, decisions, settled),
  };
}

/** A project that is back at its registered path, as a move onto itself: what was begun while it was away follows. */
function returnedProjects({ registry, claims }: Transaction, { present }: Findings): FoundMove[] {
  return present.filter((uuid) => claims.lastSeen.has(uuid)).map((uuid) => {
    const { real_path: path, identity } = registry.projects.get(uuid)!;
    return { uuid, from: path, to: path, sameDirectory: identity === identityOf(path) };
  });
}

function moveChoices({ context }: Transaction, findings: Findings, choices: Choices): (move: FoundMove) => MoveChoice {
  const byId = new Map(findings.moves.map((move) => [move.uuid, move]));
  return function choiceOf(move: FoundMove): MoveChoice {
    if (move.within) return choiceOf(byId.get(move.within)!);
    // Only the spelling has changed, so there is nothing to ask.
    return context.platform.spelling.same(move.from, move.to) ? "apply" : choices.move(move);
  };
}

/** It also registers the new projects, since a copy can be one of theirs. */
function decide(
  transaction: Transaction,
  findings: Findings,
  choices: Choices,
  { wanted, declines }: { wanted: FoundMove[]; declines: FoundMove[] },
): Decisions {
  const { registry } = transaction;
  const succeeded = dropSucceeded(transaction, findings, wanted);
  const conflicts = conflictsOf(transaction, wanted);
  const blocked = new Set<string | undefined>(conflicts.map(({ uuid }) => uuid));
  const moves = wanted.filter(({ uuid, within }) => !blocked.has(uuid) && !blocked.has(within));
  const declined = declines.filter(({ uuid, to }) => registry.declined.get(uuid) !== to);
  const tracked = findings.news.filter(choices.track);
  for (const { uuid, path } of tracked) registry.place(uuid, path);
  const chosen = findings.copies.filter((copy) => registry.projects.has(copy.uuid) && choices.copy(copy) !== "ignore");
  const copies = nameCopies(chosen);
  const duplicates = copies.filter((copy) => choices.copy(copy) === "duplicate");
  return { moves, conflicts, succeeded, declined, tracked, copies, duplicates };
}

/** Merely starting to track a folder is no operation. */
function operationOf(decisions: Decisions, choices: Choices): Omit<Operation, "id" | "at"> | undefined {
  const { moves, copies, duplicates, declined, succeeded } = decisions;
  const { kind, movedFolder, cleared = [] } = choices;
  if (moves.length + copies.length + declined.length + cleared.length === 0) return undefined;
  const freshStarts = copies.filter((copy) => !duplicates.includes(copy));
  const parts = [
    titlePart("move", "moves", moves.filter(({ within }) => !within).map(({ from, to }) => `${from} → ${to}`)),
    titlePart("copy", "copies", duplicates.map(({ src, copy_path }) => `${src} → ${copy_path}`)),
    titlePart("fresh start", "fresh starts", freshStarts.map(({ copy_path }) => `in ${copy_path}`)),
    titlePart("declined move", "declined moves", declined.map(({ from, to }) => `${from} → ${to}`)),
    titlePart("cleared decline", "cleared declines", cleared.map(({ to }) => `of ${to}`)),
  ];
  return {
    kind,
    title: parts.filter(Boolean).join("; ").replace(/^./, (letter) => letter.toUpperCase()),
    moves: moves.map(({ uuid, from, to, sameDirectory }) => (
      { uuid, from, to, sameDirectory, folder: uuid === movedFolder || undefined }
    )),
    copies: duplicates.map(({ new_uuid: uuid, src: from, copy_path: to }) => ({ uuid, from, to })),
    fresh_starts: freshStarts.map(({ new_uuid: uuid, uuid: source, copy_path: path }) => ({ uuid, source, path })),
    untracked: succeeded.length > 0 ? succeeded : undefined,
    declines: [...cleared.map((one) => ({ ...one, cleared: true })), ...declined.map(({ uuid, to }) => ({ uuid, to }))],
  };
}

/** Of several things, it names the first. */
function titlePart(one: string, several: string, things: string[]): string | undefined {
  if (things.length === 0) return undefined;
  return things.length === 1 ? `${one} ${things[0]}` : `${things.length} ${several}, the first ${things[0]}`;
}

function updateStoreNames(
  { registry }: Transaction,
  { moves, duplicates }: Decisions,
  holdings: Map<string | undefined, Holding[]>,
): void {
  function update(id: string, owner: string): void {
    const project = registry.projects.get(id);
    if (project) project.stores = storeNames(holdings.get(owner) ?? [], project.real_path);
  }
  for (const { uuid } of moves) update(uuid, uuid);
  for (const { new_uuid, uuid } of duplicates) update(new_uuid, uuid);
}

function resultOf({ registry, remarks }: Transaction, decisions: Decisions, settled: Settled[]): Followed {
  const { moves, copies, conflicts, declined, tracked } = decisions;
  const outcomes = outcomesByProject(settled);
  const decided = new Set([...moves.map(({ uuid }) => uuid), ...copies.map(({ new_uuid }) => new_uuid)]);
  const continued = [...outcomes].filter(([uuid]) => !decided.has(uuid));
  return {
    moves: moves.map((move) => moveDone(move, outcomes.get(move.uuid) ?? [])),
    copies: copies.map((copy) => copyDone(copy, outcomes.get(copy.new_uuid) ?? [])),
    conflicts: conflicts.filter(({ within }) => !within).map((one) => ({ ...one, status: "conflict-skipped" })),
    declined,
    tracked,
    continued: continued.map(([uuid, agents]) => ({
      uuid,
      path: registry.projects.get(uuid)?.real_path ?? uuid,
      agents,
    })),
    failed: settled.some(({ status }) => status === "failed") || copies.some(({ error }) => error),
    ...remarks,
  };
}

function hasFailures(agents: AgentOutcome[]): boolean {
  return agents.some(({ reasons }) => reasons.length > 0);
}

function moveDone(move: FoundMove, agents: AgentOutcome[]): MoveDone {
  const ifSound = agents.length > 0 ? "relinked" : "path-updated";
  const status = hasFailures(agents) ? "relinked-with-conflicts" : ifSound;
  return { ...move, status, stores: storeWords(agents, "renamed"), agents };
}

function copyDone(copy: SeparatedCopy, agents: AgentOutcome[]): CopyDone {
  const ifSound = agents.length > 0 ? "duplicated" : "claimed-no-history";
  const status = copy.error || hasFailures(agents) ? "failed" : ifSound;
  return { ...copy, status, stores: storeWords(agents, "copied"), agents };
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
