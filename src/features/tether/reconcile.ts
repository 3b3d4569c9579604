import { attempt } from "../../base/errors.ts";
import { mtimeOf } from "../../base/files.ts";
import type { Settings } from "../../base/settings.ts";
import { count, tilde } from "../../base/text.ts";
import { ancestry } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { watchRoots } from "../../projects/roots.ts";
import { loadState, type State } from "../../projects/state.ts";
import { type Survey, surveyStores } from "../../projects/stores.ts";
import { transact } from "../../projects/transaction.ts";
import { confirmCopies } from "./decide.ts";
import { detect, type Findings, type FoundCopy, type FoundMove, type Search } from "./detect.ts";
import { type CopyChoice, follow, type Followed, type MoveChoice } from "./follow.ts";

export interface Policies {
  moves: Settings["move_policy"];
  copies: Settings["copy_policy"];
  news: Settings["new_policy"];
}

export const APPLY_ALL: Policies = { moves: "apply", copies: "duplicate", news: "apply" };

export function configuredPolicies({ settings }: Context): Policies {
  return { moves: settings.move_policy, copies: settings.copy_policy, news: settings.new_policy };
}

export interface ReconcileOptions {
  apply: boolean;
  policies: Policies;
  /** Treat moves that the user has declined like any other. */
  overrideDeclines?: boolean;
  clearDeclines?: boolean;
  /** Act only on folders at or below these paths, old or new. */
  only?: readonly string[];
  /** Default: the watch roots, the folders that sessions name, and further afield for a missing project. */
  search?: Search;
  /** Leave a folder unmarked until it has been still for this long: a marker put into one being deleted fails `rm -r`. */
  stillMs?: number;
  steps?: boolean;
  lockWaitMs?: number;
}

export interface Reconciled {
  findings: Findings;
  followed: Followed;
  asked: boolean;
  /** What was done with copies, or null where there were none or no answer came. */
  copyChoice: CopyChoice | null;
  /** How many declined moves are remembered now. */
  declinedCount: number;
  /** Moves that were passed over because the user had declined them. */
  declinedEarlier: FoundMove[];
}

const QUESTION_LINES = 12;

/** Finds moved, copied and new project folders, and acts on them by policy. It also finishes relinks that waited. */
export async function reconcile(context: Context, options: ReconcileOptions): Promise<Reconciled> {
  const { apply, policies, only } = options, { spelling } = context.platform;
  const chosen = (...paths: string[]) =>
    only?.some((folder) => paths.some((path) => spelling.contains(folder, path))) ?? true;
  const isDeclined = ({ registry }: State, { uuid, to }: FoundMove) =>
    !options.overrideDeclines && !options.clearDeclines && registry.declined.get(uuid) === to;
  const moveKey = ({ uuid, to }: FoundMove) => `${uuid} ${to}`,
    copyKey = ({ uuid, copy_path }: FoundCopy) => `${uuid} ${copy_path}`;

  // Questions come before the lock, and their answers count only for what is still so afterwards.
  const answers = new Map<string, MoveChoice | CopyChoice>();
  let search = options.search, asked = false;
  if (apply && (policies.moves === "ask" || policies.copies === "ask")) {
    const state = loadState(context);
    const found = detect(context, state, search ?? everywhere(context, await surveyStores(context, state)));
    const moves = found.moves.filter((move) =>
      policies.moves === "ask" && !move.within && !spelling.same(move.from, move.to) && !isDeclined(state, move) &&
      chosen(move.from, move.to)
    );
    const copies = found.copies.filter(({ copy_path }) => policies.copies === "ask" && chosen(copy_path));
    search = {
      projects: search?.projects,
      places: [
        ...found.moves.map(({ to }) => to),
        ...found.copies.map(({ copy_path }) => copy_path),
        ...found.news.map(({ path }) => path),
      ],
    };
    asked = moves.length + copies.length > 0;
    // The history is bound now, since the answer can take minutes.
    if (asked && found.moves.length > 0) await reconcile(context, { ...options, search, policies: IGNORE_ALL });
    const relink = moves.length > 0 ? await askAboutMoves(context, moves) : undefined;
    for (const move of relink === undefined ? [] : moves) {
      answers.set(`move ${moveKey(move)}`, relink ? "apply" : "decline");
    }
    const duplicate = copies.length > 0 ? await askAboutCopies(context, copies) : undefined;
    for (const copy of duplicate === undefined ? [] : copies) {
      answers.set(`copy ${copyKey(copy)}`, duplicate ? "duplicate" : "independent");
    }
  }

  return await transact(context, options, async (transaction) => {
    confirmCopies(transaction);
    let surveys = search ? undefined : await surveyStores(context, transaction);
    const findings = detect(context, transaction, search ?? everywhere(context, surveys!));
    const { claims, registry } = transaction;
    const idle = findings.moves.length + findings.copies.length + claims.due().length + claims.bindings.length === 0 &&
      !findings.present.some((uuid) => claims.sightings.has(uuid));
    surveys ??= idle ? [] : await surveyStores(context, transaction);

    const declinedEarlier = findings.moves.filter((move) => isDeclined(transaction, move));
    if (options.clearDeclines) registry.declined.clear();
    const copy = (found: FoundCopy): CopyChoice =>
      !chosen(found.copy_path)
        ? "ignore"
        : policies.copies === "ask"
        ? answers.get(`copy ${copyKey(found)}`) as CopyChoice ?? "ignore"
        : policies.copies;
    const unmarked = findings.unmarked.filter(({ path }) =>
      !options.stillMs ||
      Math.abs(context.now() - (attempt(() => mtimeOf(Deno.statSync(path))) ?? 0)) >= options.stillMs
    );
    const followed = await follow(transaction, surveys, { ...findings, unmarked }, {
      kind: "reconcile",
      copy,
      move(found) {
        if (declinedEarlier.includes(found) || !chosen(found.from, found.to)) return "ignore";
        return policies.moves === "ask"
          ? answers.get(`move ${moveKey(found)}`) as MoveChoice ?? "ignore"
          : policies.moves;
      },
      track: ({ path }) => policies.news !== "ignore" && chosen(path),
    });
    registry.undecidedCopies.clear();
    for (const { uuid, copy_path } of findings.copies) {
      if (!followed.copies.some((done) => done.copy_path === copy_path)) registry.undecidedCopies.set(copy_path, uuid);
    }
    const copyChoice = findings.copies.map(copy).find((choice) => choice !== "ignore") ?? null;
    return { findings, followed, asked, copyChoice, declinedCount: registry.declined.size, declinedEarlier };
  });
}

export const IGNORE_ALL: Policies = { moves: "ignore", copies: "ignore", news: "ignore" };

/** The roots, and wherever an agent has been started: that reveals a project which has left the roots. */
export function everywhere(context: Context, surveys: Survey[], roots = watchRoots(context).roots): Search {
  const folders = new Set(
    surveys.flatMap(({ history }) => history.sessions.map(({ folder }) => folder)).filter(Boolean),
  );
  return { roots, places: [...new Set([...folders].flatMap((folder) => [...ancestry(folder)]))], widen: true };
}

function listed({ home }: Context, pairs: [string, string][]): string[] {
  const lines = pairs.slice(0, QUESTION_LINES).map(([from, to]) => `${tilde(from, home)} → ${tilde(to, home)}`);
  return pairs.length > QUESTION_LINES ? [...lines, `and ${pairs.length - QUESTION_LINES} more`] : lines;
}

function askAboutMoves(context: Context, moves: FoundMove[]): Promise<boolean | undefined> {
  return context.ask({
    title: `${count(moves.length, "project has", "projects have")} moved. Take the agents' history along?`,
    details: listed(context, moves.map(({ from, to }) => [from, to])),
    yes: "Relink",
    no: "Not now",
  });
}

function askAboutCopies(context: Context, copies: FoundCopy[]): Promise<boolean | undefined> {
  return context.ask({
    title: `${count(copies.length, "project was", "projects were")} copied. Copy the agents' history too?`,
    details: listed(context, copies.map(({ src, copy_path }) => [src, copy_path])),
    yes: "Duplicate",
    no: "Skip",
  });
}
