import { basename, dirname, join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { list, stat } from "../../base/files.ts";
import { FolderIndex } from "../../base/path_map.ts";
import { compareText } from "../../base/text.ts";
import { ancestry, realPath } from "../../base/typed_path.ts";
import { isInTrash } from "../../platform/disks.ts";
import { isClonedAgain } from "../../projects/clones.ts";
import type { Context } from "../../projects/context.ts";
import { areOtherDirectories, identityOf, MARKER_FOLDERS, readMarker } from "../../projects/markers.ts";
import { type Presence, presenceOf } from "../../projects/presence.ts";
import type { Project } from "../../projects/registry.ts";
import { isGuarded, walkFolders } from "../../projects/roots.ts";
import type { State } from "../../projects/state.ts";
import { inPresentHome } from "./former_home.ts";
import { isTemporaryTree } from "../../projects/transfers/names.ts";

export interface FoundMove {
  uuid: string;
  from: string;
  to: string;
  sameDirectory: boolean;
  /** For a project that is gone, and whose path moves only because it lay in this other project. */
  within?: string;
  /** The directory that a copy or a new clone had displaced has turned up, and `from` is that copy. */
  turnedUp?: boolean;
}

export interface FoundCopy {
  uuid: string;
  src: string;
  copy_path: string;
}

/** How the folders on disk differ from the registry. */
export interface Findings {
  moves: FoundMove[];
  copies: FoundCopy[];
  news: { uuid: string; path: string }[];
  missing: { uuid: string; real_path: string }[];
  /** On a disk that is not mounted, or in a folder that cannot be read. Nothing is concluded about these. */
  unreachable: { uuid: string; real_path: string; found_at?: string }[];
  /** The very same directory as before, without its marker. */
  unmarked: { uuid: string; path: string }[];
  /** Deleted and cloned again at their paths. They are in `present` and `unmarked` too. */
  recloned?: string[];
  /** The projects that are where the registry says. */
  present: string[];
}

/** Where to look for markers. */
export interface Search {
  /** Walked in full. */
  roots?: readonly string[];
  /** Looked at, each on its own. */
  places?: readonly string[];
  /** For a project that is still missing, also walk the folders around its old place, and the home folder. */
  widen?: boolean;
  /** `places` are the result of an earlier search, so the original of a copy is not looked for again. */
  isRepeat?: boolean;
  /**
   * Examine only these projects, those with a question open, and those that the search comes across. The findings then
   * say nothing about the rest. Default: all.
   */
  projects?: readonly string[];
}

/** Compares the registry with the disk. It changes nothing. */
export function detect(context: Context, { registry, claims }: State, search: Search): Findings {
  const { spelling } = context.platform;
  const presence = new Map<string, Presence>();
  const away: [string, Project][] = [];
  const withIdentity = Map.groupBy(registry.projects.keys(), (id) => registry.projects.get(id)!.identity ?? "");
  const found = new Map<string, Set<string>>();
  const looked = new Set<string>();
  /** The projects whose marker is at their path, in another directory than before. */
  const replaced: [string, Project][] = [];

  /** Whether a project is away from its registered path. */
  function examine(id: string): boolean {
    const project = registry.projects.get(id);
    const known = presence.has(id);
    if (project && !known) presence.set(id, presenceOf(id, project));
    const isAway = presence.get(id) === "absent" || presence.get(id) === "unreachable";
    if (isAway && !known) away.push([id, project!]);
    if (!known && presence.get(id) === "present" && isReplaced(project!)) replaced.push([id, project!]);
    return isAway;
  }
  /** Widens a narrow search to the projects in the folders that were left or taken, as after a swap. */
  function examineNeighbours(): void {
    for (let before = -1; before !== presence.size + found.size;) {
      before = presence.size + found.size;
      for (const [, { real_path }] of [...away]) look(real_path, true);
      if (presence.size === registry.projects.size) continue;
      const taken = [...found].flatMap(([id, paths]) =>
        [...paths].filter((path) => path !== registry.projects.get(id)?.real_path)
      );
      const changed = [...taken, ...away.map(([, { real_path }]) => real_path)];
      const index = new FolderIndex(spelling, changed.map((path) => [path, true]));
      for (const [id, { real_path }] of changed.length > 0 ? registry.projects : []) {
        if (index.around(real_path)) examine(id);
      }
    }
  }
  function look(path: string, byIdentity: boolean): void {
    if (looked.has(path)) return;
    const id = attempt(() =>
      readMarker(path) ?? (byIdentity ? withIdentity.get(identityOf(path)!)?.findLast(examine) : undefined)
    );
    if (id) examine(id);
    if (id || byIdentity) looked.add(path);
    const real = id &&
      (registry.projects.get(id)?.real_path === path && presence.get(id) === "present" ? path : realPath(path));
    if (real && !isInTrash(real) && !isTemporaryTree(real) && !spelling.contains(context.dataFolder, real)) {
      found.set(id, (found.get(id) ?? new Set<string>()).add(real));
    }
  }
  /** The projects whose very own directory has not been found. A copy may have been. */
  function lost(): [string, Project][] {
    const absent = away.filter(([id]) => presence.get(id) === "absent");
    return [...absent, ...replaced].filter(([id, { identity }]) =>
      !found.get(id)?.values().some((path) => !areOtherDirectories(identity, identityOf(path)))
    );
  }
  /** Whether a copy or a new clone is about to be taken for a project, for the first time. */
  function hasNewStandIn([id, project]: [string, Project]): boolean {
    const places = [...found.get(id) ?? []];
    if (places.length > 0) return !places.includes(claims.lastSeen.get(id)!);
    return presence.get(id) === "present" || isRecloned(context, project);
  }
  const seen = new Set<string>();
  function walk(roots: readonly string[], depth?: number): void {
    const byIdentity = lost().length > 0;
    for (const [folder, entries] of walkFolders(context, roots, { depth, seen })) {
      if (byIdentity || entries.some(({ name }) => MARKER_FOLDERS.includes(name))) look(folder, byIdentity);
    }
  }
  /** A project inside another goes where that goes, also into folders that no walk enters. */
  function followNested(): void {
    const elsewhere = new FolderIndex<[string, string[]]>(spelling);
    for (const [id, paths] of found) {
      const from = registry.projects.get(id)?.real_path;
      const others = [...paths].filter((path) => path !== from);
      if (from && others.length > 0) elsewhere.set(from, [from, others]);
    }
    for (const { real_path: path } of registry.projects.values()) {
      const [from, others] = elsewhere.around(dirname(path)) ?? ["", []];
      for (const to of others) look(spelling.rebase(path, from, to), true);
    }
  }
  const nearestFolder = (path: string) => ancestry(dirname(path)).find((folder) => attempt(() => stat(folder)));

  for (const [id, project] of registry.formerHome ? registry.projects : []) {
    const place = inPresentHome(context, registry, project.real_path);
    if (place === undefined) continue;
    // The former home may still be there, but its agents are no longer this one's.
    if (!attempt(() => stat(place)?.isDirectory && (readMarker(place) ?? id) === id)) {
      examine(id);
      continue;
    }
    presence.set(id, "absent");
    found.set(id, new Set([realPath(place)]));
  }
  for (const id of [...search.projects ?? registry.projects.keys(), ...claims.lastSeen.keys()]) examine(id);
  const undecided = [...claims.lastSeen.values(), ...registry.declined.values(), ...registry.undecidedCopies.keys()];
  for (const path of [...search.places ?? [], ...undecided]) look(path, true);
  examineNeighbours();
  walk(search.roots ?? []);
  examineNeighbours();
  followNested();
  // A rename on the spot, of the folder or of one above it, even to a name that walks pass over.
  for (const [parent, projects] of Map.groupBy(lost(), ([, { real_path }]) => nearestFolder(real_path))) {
    for (const { name } of parent && attempt(() => list(parent).filter(({ isDirectory }) => isDirectory)) || []) {
      if (isGuarded(context, join(parent!, name))) continue;
      for (const [, { real_path }] of projects) {
        look(join(parent!, name, ...real_path.slice(parent!.length).split(/[\\/]/).filter(Boolean).slice(1)), true);
      }
    }
  }
  if (search.widen ? lost().length > 0 : !search.isRepeat && lost().some(hasNewStandIn)) {
    const around = lost().flatMap(([, { real_path }]) => nearestFolder(real_path) ?? []);
    const nearby = around.filter((folder) => dirname(folder) !== folder && !spelling.contains(folder, context.home));
    walk([...new Set([...nearby, context.home])], context.settings.scan_max_depth);
  }
  followNested();
  examineNeighbours();
  return judge(context, { registry, claims }, presence, found);
}

function isReplaced({ real_path, identity }: Project): boolean {
  return areOtherDirectories(identity, attempt(() => identityOf(real_path)));
}

function isRecloned(context: Context, project: Project): boolean {
  const path = project.real_path;
  return attempt(() => isClonedAgain(context, project) && !readMarker(path) && realPath(path) === path) ?? false;
}

/** The very directory that a project is, among the places that carry its marker. */
function originalAmong(places: string[], project: Project | undefined): string | undefined {
  const identities = [project?.displaced?.identity, project?.identity].filter(Boolean);
  return identities.flatMap((identity) => places.filter((path) => identityOf(path) === identity))[0];
}

/**
 * Puts the place that a project has most likely gone to first: the favourites in their order, then a folder that was
 * not known as a copy before, then the oldest.
 */
function sortByLikelihood(
  places: string[],
  favourites: (string | undefined)[],
  knownCopies: Map<string, string>,
): void {
  const rank = (path: string) =>
    favourites.includes(path) ? favourites.indexOf(path) : favourites.length + Number(knownCopies.has(path));
  const born = (path: string) => stat(path)?.birthtime?.getTime() ?? 0;
  places.sort((a, b) => rank(a) - rank(b) || born(a) - born(b) || compareText(a, b));
}

function judge(
  context: Context,
  { registry }: State,
  presence: Map<string, Presence>,
  found: Map<string, Set<string>>,
): Findings {
  const findings: Findings = {
    moves: [],
    copies: [],
    news: [],
    missing: [],
    unreachable: [],
    unmarked: [],
    recloned: [],
    present: [],
  };
  const isFound = (path: string) => found.values().some((paths) => paths.has(path));
  const isTaken = (path: string) => findings.unmarked.some((other) => other.path === path);
  for (const uuid of new Set([...presence.keys(), ...found.keys()])) {
    const project = registry.projects.get(uuid);
    const state = presence.get(uuid);
    const from = project?.real_path;
    const places = [...found.get(uuid) ?? []].filter((path) => path !== from);
    const counterpart = from && inPresentHome(context, registry, from);
    const original = originalAmong(places, project);
    const turnedUp = original !== undefined && identityOf(original) !== project!.identity;
    const isHere = state === "present" || state === "unmarked";
    // A move to another disk makes a new directory, and mostly keeps the name.
    const namesake = places.find((path) =>
      basename(path) === basename(from ?? "") && !registry.undecidedCopies.has(path)
    );
    sortByLikelihood(places, [original, counterpart, namesake], registry.undecidedCopies);

    let home = from;
    if (from === undefined) {
      if (registry.forgotten.has(uuid)) continue;
      findings.news.push({ uuid, path: home = places.shift()! });
    } else if (isHere && !(original && identityOf(original) !== identityOf(from))) {
      findings.present.push(uuid);
      if (state === "unmarked") findings.unmarked.push({ uuid, path: from });
    } else if (state === "unreachable" && !original) {
      findings.unreachable.push({ uuid, real_path: from, found_at: places[0] });
      continue;
    } else if (!original && !counterpart && isRecloned(context, project!) && !isTaken(from) && !isFound(from)) {
      findings.present.push(uuid);
      findings.unmarked.push({ uuid, path: from });
      findings.recloned!.push(uuid);
    } else if (places.length === 0) findings.missing.push({ uuid, real_path: from });
    else {
      home = places.shift()!;
      findings.moves.push({ uuid, from, to: home, sameDirectory: home === original, ...turnedUp && { turnedUp } });
      if (state === "present") places.push(from);
      if (readMarker(home) === undefined) findings.unmarked.push({ uuid, path: home });
    }
    // A second route to one directory, such as a bind mount, is not a copy.
    const copies = places.filter((path) => (identityOf(path) ?? path) !== identityOf(home!));
    findings.copies.push(...copies.map((copy_path) => ({ uuid, src: home!, copy_path })));
  }

  const { spelling } = context.platform;
  const moved = new FolderIndex(spelling, findings.moves.map((move) => [move.from, move]));
  for (const { uuid, real_path: from } of findings.missing) {
    const outer = moved.around(dirname(from));
    if (outer) {
      findings.moves.push({
        uuid,
        from,
        to: spelling.rebase(from, outer.from, outer.to),
        sameDirectory: false,
        within: outer.uuid,
      });
    }
  }
  findings.moves.sort((a, b) => compareText(a.from, b.from));
  findings.copies.sort((a, b) => compareText(a.copy_path, b.copy_path));
  return findings;
}
