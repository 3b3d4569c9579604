import { messageOf } from "../../base/errors.ts";
import { ancestry } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { holdsOnlyMarker, identityOf, readMarker, removeMarker } from "../../projects/markers.ts";
import { isOffLimits } from "../../projects/roots.ts";
import { noteStarting } from "../../projects/starting.ts";
import { loadState, type State } from "../../projects/state.ts";
import { loadSoundState, transact } from "../../projects/transaction.ts";
import { detect, type Search } from "./detect.ts";
import type { Findings } from "./findings.ts";
import { type UnaskedMove, unaskedMoves } from "./questions.ts";
import { asksAboutMoves, configuredPolicies, reconcile, type Reconciled, repeatOf } from "./reconcile.ts";
import { isForgotten, track } from "./track.ts";
import { followFromVacated } from "./vacated.ts";

/** An agent is waiting, so another aht's long job is not sat out. */
const LOCK_WAIT_MS = 5000;

export interface Arrived extends Reconciled {
  /** Earlier moves around the folder that the user has yet to be told of. */
  unasked: UnaskedMove[];
  /** Set if the whole home folder had moved. */
  formerHome?: string;
}

/** A search of the folders that agents have been started in, and of nothing else. */
export function searchAround({ registry }: State, folders: readonly string[]): Search {
  const places = new Set(folders.flatMap((folder) => [...ancestry(folder)]));
  const tenants = [...registry.projects].filter(([, { real_path, former_path = real_path }]) =>
    places.has(real_path) || places.has(former_path)
  );
  return { places: [...places], projects: tenants.map(([id]) => id) };
}

/**
 * Readies a folder for an agent that starts in it. The start counts as a yes to a move under `ask`. A copy is asked
 * about only if `canAsk`, and `session` stays where it is. Undefined when the folder has no project around it to look after.
 */
export async function arrive(
  context: Context,
  folder: string,
  { session, canAsk, isNewWork }: { session: string; canAsk: boolean; isNewWork: boolean },
): Promise<Arrived | undefined> {
  // In a hook the agent has chosen its session already.
  if (!session) await followFromVacated(context, folder, { canAsk, lockWaitMs: LOCK_WAIT_MS });
  const state = await loadSoundState(context);
  const search = searchAround(state, [folder]);
  const { moves, copies, news } = configuredPolicies(context);
  if (!state.registry.formerHome && isOffLimits(context, folder) && !search.places!.some(readMarker)) return undefined;
  // The yes is for the projects around the agent, and for those that have traded places with them.
  const found = detect(context, state, search);
  const { moves: moved, copies: copied, news: unknown } = found;
  const isAround = (path: string) => search.places!.includes(path);
  const own = moved.filter(({ to }) => isAround(to));
  for (const { to } of own) own.push(...moved.filter((move) => move.from === to && !own.includes(move)));
  const others = [...copied.map(({ copy_path }) => copy_path), ...unknown.map(({ path }) => path)].filter(isAround);
  using _starting = session && own.length + state.claims.claims.length > 0 ? noteStarting(context, session) : undefined;
  const result = await reconcile(context, {
    apply: true,
    policies: {
      moves: asksAboutMoves(moves) ? "apply" : moves,
      copies: copies === "ask" && !canAsk ? "ignore" : copies,
      news,
    },
    only: [...own.map(({ to }) => to), ...others.filter((path) => !isOffLimits(context, path))],
    wholeHome: true,
    search: repeatOf(search, found),
    lockWaitMs: LOCK_WAIT_MS,
  });
  if (isNewWork) await trackNew(context, [folder], result.findings, LOCK_WAIT_MS);
  return { ...result, formerHome: state.registry.formerHome, unasked: await handToAgent(context, folder) };
}

/** Leaves an empty folder empty, and gives the moves around the folder that the user has yet to be told of. */
async function handToAgent(context: Context, folder: string): Promise<UnaskedMove[]> {
  const around = (state: State) =>
    unaskedMoves(state).filter(({ to }) => context.platform.spelling.contains(to, folder));
  if (around(loadState(context)).length === 0 && !holdsOnlyMarker(folder)) return [];
  return await transact(context, { apply: true, lockWaitMs: LOCK_WAIT_MS }, (transaction) => {
    const { projects } = transaction.registry;
    const project = projects.get(readMarker(folder) ?? "");
    const isKnownUnmarked = project?.real_path === folder && project.identity &&
      project.identity === identityOf(folder);
    if (isKnownUnmarked && holdsOnlyMarker(folder)) removeMarker(folder);
    const unasked = around(transaction);
    for (const { uuid } of unasked) projects.get(uuid)!.followed_unasked = undefined;
    return unasked;
  });
}

/** Tracks the folders that agents have begun to work in, unless the settings or the user have said otherwise. */
export async function trackNew(
  context: Context,
  folders: readonly string[],
  { moves, copies }: Findings,
  lockWaitMs?: number,
): Promise<void> {
  const { spelling } = context.platform;
  const places = [...moves.map(({ to }) => to), ...copies.map((copy) => copy.copy_path)];
  // A new project inside one whose fate is open would take the sessions that the answer is about.
  const isUndecided = (folder: string) => places.some((place) => spelling.contains(place, folder));
  const wanted = folders.filter((folder) => !isOffLimits(context, folder) && !isUndecided(folder));
  if (context.settings.new_policy === "ignore" || wanted.length === 0) return;
  await transact(context, { apply: true, lockWaitMs }, (transaction) => {
    for (const folder of wanted.filter((folder) => !isForgotten(transaction, folder))) {
      try {
        if (track(transaction, folder).status === "new") context.log.write("info", `Tracking ${folder}`);
      } catch (error) {
        context.log.write("info", `${folder} cannot be tracked: ${messageOf(error)}`);
      }
    }
  });
}
