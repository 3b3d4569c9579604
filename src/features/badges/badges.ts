import { join } from "node:path";
import { attempt, Refused } from "../../base/errors.ts";
import { lockFile, retry } from "../../base/locks.ts";
import { compareText } from "../../base/text.ts";
import { HOUR, MINUTE } from "../../base/time.ts";
import { type Surface, surfacesOf } from "../../platform/folder_icons.ts";
import type { Context } from "../../projects/context.ts";
import { identityOf } from "../../projects/markers.ts";
import { isOffLimits, walkFolders, watchRoots } from "../../projects/roots.ts";
import { loadState, type State } from "../../projects/state.ts";
import { chosenOf, isAutomatic } from "./choice.ts";
import { type Changes, Painter } from "./painter.ts";
import { BadgeRecord, type Shown } from "./record.ts";
import { agentsByFolder, marksFor } from "./wanted.ts";

export interface Badges {
  /** `no-desktop`: nothing here would show them. */
  state: "on" | "off" | "cleared" | "no-desktop";
  /** The names of the surfaces that show them, such as `gio`. */
  ways: string[];
  badged: number;
  folders: { path: string; marks: string[] }[];
  /** Only after a refresh or a clearing. */
  changes?: Changes;
}

export interface Scope {
  /** Where to search for untracked repositories and for copies, instead of the watch roots. */
  roots?: readonly string[];
  surfaces?: Surface[];
}

/** Searching the roots is the one costly part, so the watcher does it only this often. */
const SEARCH_EVERY_MS = HOUR;
const LOCK_WAIT_MS = 2 * MINUTE;

/** The badges as aht last left them. */
export function listBadges(
  context: Context,
  surfaces = surfacesOf(context),
  record = new BadgeRecord(context),
): Badges {
  const ways = chosenOf(context, surfaces, record).map(({ name }) => name);
  return { state: stateOf(context, record, ways), ways, ...shownIn(record) };
}

function stateOf({ settings }: Context, record: BadgeRecord, ways: string[]): Badges["state"] {
  if (!settings.icons_enabled || (settings.linux_emblem_method === "none" && ways.length === 0)) return "off";
  if (record.cleared) return "cleared";
  return ways.length > 0 ? "on" : "no-desktop";
}

/**
 * Gives every folder the badge that it should have. `automatic` does only what has changed, and nothing after the
 * user has cleared the badges, and searches `roots` as well as the watch roots.
 */
export async function refreshBadges(
  context: Context,
  { roots, surfaces = surfacesOf(context), automatic = false }: Scope & { automatic?: boolean } = {},
): Promise<Badges> {
  using _lock = await lockBadges(context);
  const record = new BadgeRecord(context);
  const chosen = chosenOf(context, surfaces, record);
  const painter = new Painter(context, record, { all: surfaces, chosen }, !automatic);
  if (automatic ? isAutomatic(context, surfaces, record) : chosen.length + record.folders.size > 0) {
    const state = loadState(context);
    const shows = chosen.length > 0;
    const agents = shows ? await agentsByFolder(context, state) : new Map<string, string[]>();
    const searchAll = automatic ? isSearchDue(context, record) : !roots;
    const searched = [...roots ?? [], ...searchAll ? watchRoots(context).roots : []];
    if (searchAll) record.searchedAt = context.now();
    record.cleared = false;
    for (const folder of new Set([...agents.keys(), ...candidates(context, state, record, searched)])) {
      await painter.paint(folder, shows ? marksFor(context, folder, agents.get(folder)) : []);
    }
    await painter.tidyExcludes();
  }
  if (!automatic) record.cleared = false;
  record.save();
  for (const { path, error } of painter.changes.failed) context.log.write("warn", `The badge of ${path}: ${error}`);
  return { ...listBadges(context, surfaces, record), changes: painter.changes };
}

/** A badged folder that has left its path has taken the badge somewhere else, so that calls for a search too. */
function isSearchDue(context: Context, record: BadgeRecord): boolean {
  const hasLeft = ([path, { identity }]: [string, Shown]) => identity && identity !== attempt(() => identityOf(path));
  return [...record.folders].some(hasLeft) || context.now() >= record.searchedAt + SEARCH_EVERY_MS;
}

/** Restores every folder. With `stayOff`, no badge comes back until a refresh is asked for. */
export async function clearBadges(
  context: Context,
  { roots, surfaces = surfacesOf(context), stayOff = true }: Scope & { stayOff?: boolean } = {},
): Promise<Badges> {
  using _lock = await lockBadges(context);
  const record = new BadgeRecord(context);
  const painter = new Painter(context, record, { all: surfaces, chosen: [] }, true);
  for (const folder of foldersToClear(context, record, roots)) await painter.paint(folder, []);
  await painter.tidyExcludes();
  for (const surface of surfaces) surface.tidy?.();
  for (const [path, { identity, ways }] of record.folders) {
    if (!identity || Object.keys(ways).every((way) => surfaces.some(({ name }) => name === way))) continue;
    painter.changes.failed.push({ path, error: "Its emblems can be cleared only from within the desktop." });
  }
  record.cleared = stayOff;
  record.searchedAt = 0;
  record.save();
  return { ...listBadges(context, surfaces, record), changes: painter.changes };
}

/** Every folder that a clearing looks at. */
export function foldersToClear(context: Context, record: BadgeRecord, roots: readonly string[] = []): Set<string> {
  const state = loadState(context);
  const projects = state.registry.projects.values().map(({ real_path }) => real_path);
  return new Set([...projects, ...candidates(context, state, record, [...roots, ...watchRoots(context).roots])]);
}

/** The folders that have a badge, may have brought one along, or are repositories. */
export function* candidates(
  context: Context,
  state: State,
  record: BadgeRecord,
  roots: readonly string[],
): Generator<string> {
  yield* [...record.folders.keys(), ...state.registry.undecidedCopies.keys(), ...state.claims.lastSeen.values()];
  for (const [folder, entries] of walkFolders(context, roots)) {
    if (entries.some(({ name }) => name === ".git" || name === ".aht") && !isOffLimits(context, folder)) yield folder;
  }
}

function shownIn(record: BadgeRecord): Pick<Badges, "badged" | "folders"> {
  const folders = [...record.folders].map(([path, { marks }]) => ({ path, marks }))
    .filter(({ marks }) => marks.length > 0).sort((a, b) => compareText(a.path, b.path));
  return { badged: folders.length, folders };
}

/** Badges have a lock of their own, so that drawing them holds up no relink and no hook. */
async function lockBadges({ dataFolder }: Context): Promise<Disposable> {
  const lock = await retry(LOCK_WAIT_MS, () => lockFile(join(dataFolder, "run", "badges.lock")));
  if (!lock) throw new Refused("Another aht is still drawing badges. Try again when it is done.");
  return lock;
}
