import { relative, sep } from "node:path";
import { Failure, Refused } from "../../base/errors.ts";
import { localTime } from "../../base/time.ts";
import type { Context } from "../../projects/context.ts";
import { transact, type Transaction } from "../../projects/transaction.ts";
import { applyChanges, clearStages } from "../trees/apply.ts";
import { describe, type Difference } from "../trees/describe.ts";
import { type Objections, objectionsToChanging, objectionsToDrift } from "../trees/in_use.ts";
import { upFrom } from "../trees/names.ts";
import { type Change, fingerprintOf, type Present } from "../trees/present.ts";
import type { Entry } from "../trees/scan.ts";
import { overtakenWarning, some } from "../trees/warnings.ts";
import { changesOf, type SessionChanges } from "./attribution.ts";
import { type Choice, chooseCheckpoint, chooseLatest, chooseSession } from "./choose.ts";
import { storedIn } from "./contents.ts";
import { goneSince, goneWarning, movedHeads } from "./gaps.ts";
import { projectAround, recordedAround } from "./project.ts";
import { type ProjectSession, sessionsOf } from "./sessions.ts";
import type { Checkpoint } from "./store.ts";
import { Timeline } from "./timeline.ts";

export interface UndoOptions {
  /** The beginning of a checkpoint's id, or of a session's. Default: the latest session that changed something. */
  checkpoint?: string;
  session?: string;
  /** Also take back what has changed outside the session. */
  all?: boolean;
  diff?: boolean;
  apply: boolean;
  /** The fingerprint of the dry run that the user has agreed to. */
  agreed?: string;
}

export interface Undone extends Objections {
  applied: boolean;
  project: string;
  /** The part of the project that is meant; empty for all of it. */
  within: string;
  /** The latest one if there is nothing to return to. */
  checkpoint: Checkpoint;
  /** The session that is undone, unless it is everything since the checkpoint. */
  session?: { id: string; agent?: string };
  /** What is taken back. */
  changes: Difference[];
  /** It stands for the changes, and for the state of each file that they touch. */
  fingerprint?: string;
  /** What has changed outside the session, and is left. */
  later: Difference[];
  /** What is meant and cannot be taken back, or not for certain. `warnings` says why. */
  not_restored: string[];
  operation?: string;
  set_aside?: string;
}

/** The changes that would return a project to a choice. */
interface Comparison {
  present: Present;
  own: Change[];
  later: Change[];
  unsure: ReadonlySet<string>;
  shared: ReadonlySet<string>;
}

const NO_CHANGES: SessionChanges = { originals: new Map(), unsure: new Set(), shared: new Set() };

/** Takes back a session's changes to a project, or to the part of it at `path`. A session without a checkpoint is a blocker. */
export function undo(context: Context, path: string, options: UndoOptions): Promise<Undone> {
  const found = recordedAround(context, path);
  if (!found?.checkpoints.length) {
    const why = found?.store.label?.cut_off?.reason ?? "One is taken when an agent starts there, or by aht checkpoint.";
    throw new Failure(`There is no checkpoint of ${path}. ${why}`);
  }
  const { store, project } = found;
  return transact(context, options, async (transaction) => {
    using _lock = options.apply ? await store.lock() : undefined;
    if (options.apply) clearStages(context, project);
    const timeline = new Timeline(context, store, project);
    const sessions = options.checkpoint === undefined ? await sessionsOf(context, transaction, project) : [];
    let choice;
    try {
      choice = await choose(context, timeline, sessions, path, options);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      return refusal(timeline, error);
    }
    const { result, present, possible } = await plan(transaction, timeline, sessions, path, choice, options);
    if (!options.apply || result.blockers.length > 0 || possible.length === 0) return result;

    const { id } = result.checkpoint;
    store.addUndo({
      at: context.now(),
      of: { checkpoint: id, session: result.session?.id },
      after: timeline.checkpoints[timeline.last].id,
      names: possible.map(({ name }) => name),
    });
    const operation = { kind: "undo", title: `Undo of ${path} to checkpoint ${id}` } as const;
    const set_aside = await applyChanges(transaction, present, storedIn(store), possible, operation);
    store.labelWith(project, store.label?.cut_off);
    return { ...result, applied: true, operation: transaction.id, set_aside };
  });
}

async function choose(
  context: Context,
  timeline: Timeline,
  sessions: ProjectSession[],
  path: string,
  options: UndoOptions,
) {
  if (options.checkpoint !== undefined) return chooseCheckpoint(timeline, options.checkpoint);
  const candidates = {
    timeline,
    sessions,
    concerns: (name: string, folder?: string) => isWithin(name, partMeant(timeline.project, path, folder)),
    projectOf: (folder: string) => projectAround(context, folder),
  };
  return await (options.session === undefined ? chooseLatest(candidates) : chooseSession(candidates, options.session));
}

function refusal({ project, checkpoints }: Timeline, { message }: Refused): Undone {
  const nothing = { within: "", changes: [], later: [], not_restored: [], warnings: [] };
  return { applied: false, project, checkpoint: checkpoints.at(-1)!, ...nothing, blockers: message.split("\n") };
}

/** The folder in which a session began stands for all of its project. */
function partMeant(project: string, path: string, sessionFolder?: string): string {
  return path === sessionFolder ? "" : relative(project, path).replaceAll(sep, "/");
}

function isWithin(name: string, part: string): boolean {
  return part === "" || name === part || name.startsWith(`${part}/`);
}

async function plan(
  transaction: Transaction,
  timeline: Timeline,
  sessions: ProjectSession[],
  path: string,
  choice: Choice | undefined,
  options: UndoOptions,
): Promise<{ result: Undone; present: Present; possible: Change[] }> {
  const { context } = transaction;
  const { project, store } = timeline;
  const checkpoint = timeline.checkpoints[choice?.period ?? timeline.last];
  const session = choice?.session;
  const within = partMeant(project, path, session?.known?.folder ?? checkpoint.folder);
  const isMeant = (name: string) => isWithin(name, within);

  const { present, own, later, unsure, shared } = await compare(timeline, sessions, choice, options.all);
  const above = new Set(upFrom(within));
  const meant = own.filter(({ name, from }) => isMeant(name) || (above.has(name) && !from));
  const redacted = meant.filter(({ to }) => to?.redacted).map(({ name }) => name);
  const { possible, staying } = present.sift(meant.filter(({ to }) => !to?.redacted));
  const outside = own.filter(({ name }) => !isMeant(name) && !above.has(name)).map(({ name }) => name);
  const gone = (await goneSince(context, project, checkpoint)).filter(isMeant);
  const skipped = [...checkpoint.skipped, ...present.skipped].filter((name) => isMeant(name) && !gone.includes(name));
  const overtaken = checkpoint.overtaken.filter((name) => isMeant(name) || name === "./");
  const undated = possible.map(({ name }) => name).filter((name) => unsure.has(name));
  const files = possible.filter(({ from, to }) => (from ?? to)?.kind !== "folder");
  const revived = files.filter(({ name, from }) => !from && unsure.has(name)).map(({ name }) => name);
  const mixed = files.map(({ name }) => name).filter((name) => shared.has(name));

  const { blockers, warnings } = await objectionsToChanging(context, transaction, project);
  const fingerprint = fingerprintOf(possible);
  blockers.push(...objectionsToDrift(fingerprint, options.agreed));
  warnings.push(...provenanceWarnings(context, timeline, checkpoint, choice));
  if (overtaken.length > 0) warnings.push(overtakenWarning(overtaken));
  if (gone.length > 0) warnings.push(goneWarning(gone));
  warnings.push(...movedHeads(project, checkpoint));
  const listed: [string, string[]][] = [
    ["Not recorded or not readable, and left alone", skipped],
    ["Left alone, since the earlier version held a key that was redacted (the rest of it is in kept/)", redacted],
    ["Left in place, for the files in the way that stay", staying],
    [`Changed outside ${within} too, and left`, outside],
    ["Counted as the session's, though the disk does not tell whether it was after its end", undated],
    ["You or another session may have changed these too, which an undo cannot keep apart", mixed],
  ];
  for (const [lead, names] of listed) if (names.length > 0) warnings.push(`${lead}: ${some(names)}.`);

  const contents = storedIn(store);
  const result: Undone = {
    applied: false,
    project,
    within,
    checkpoint,
    session: session && { id: session.id, agent: session.known?.agent.name ?? checkpoint.agent },
    changes: await describe(present, contents, possible, options.diff),
    fingerprint,
    later: await describe(present, contents, later.filter(({ name }) => isMeant(name))),
    not_restored: [...new Set([...gone, ...staying, ...redacted, ...overtaken, ...mixed, ...revived])],
    blockers,
    warnings,
  };
  return { result, present, possible };
}

/** Without a choice, no session has changed anything, and whatever differs from the last checkpoint is later. */
async function compare(
  timeline: Timeline,
  sessions: ProjectSession[],
  choice: Choice | undefined,
  all = false,
): Promise<Comparison> {
  const period = choice?.period ?? timeline.last;
  const isWhole = all || (choice !== undefined && !choice.session);
  const session = isWhole ? undefined : choice?.session;
  const { originals, ...doubts } = session ? await changesOf(timeline, sessions, session, period) : NO_CHANGES;
  const target = withOriginals(timeline.entriesAt(period), originals);
  const present = await timeline.presentFor(period, target);
  const differences = present.differences(target, storedIn(timeline.store));
  const isOwn = ({ name }: Change) => isWhole || originals.has(name);
  return { present, own: differences.filter(isOwn), later: differences.filter((change) => !isOwn(change)), ...doubts };
}

/** What the user changed between a session's runs, before the session touched it, is part of what is returned to. */
function withOriginals(entries: readonly Entry[], originals: SessionChanges["originals"]): Entry[] {
  const others = entries.filter(({ name }) => !originals.has(name));
  return [...others, ...originals.values().filter((entry) => entry !== undefined)];
}

function provenanceWarnings(context: Context, timeline: Timeline, checkpoint: Checkpoint, choice?: Choice): string[] {
  const { project, store } = timeline;
  const warnings = [];
  const failure = store.label?.cut_off;
  if (failure) warnings.push(`No checkpoint could be taken at ${localTime(failure.at)}. ${failure.reason}`);
  const root = projectAround(context, project);
  if (root !== project) warnings.push(`This checkpoint covers only ${project}, and not the rest of ${root}.`);
  const known = choice?.session?.known;
  if (known && checkpoint.cause === "manual") {
    warnings.push(
      `${known.agent.label} got no checkpoint of its own. This one was taken by hand just before it began.`,
    );
  }
  const isOfStart = checkpoint.cause !== "manual" && checkpoint.cause !== "end";
  if (choice && !known && isOfStart && (choice.session || !checkpoint.session)) {
    warnings.push("No agent's history tells when this session ended, so your own changes may be among these.");
  }
  return warnings;
}
