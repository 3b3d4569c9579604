import { dirname, join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { list, stat } from "../../base/files.ts";
import { FolderIndex } from "../../base/path_map.ts";
import { ancestry, realPath } from "../../base/typed_path.ts";
import { isInTrash } from "../../platform/disks.ts";
import { isClonedAgain } from "../../projects/clones.ts";
import type { Context } from "../../projects/context.ts";
import { areOtherDirectories, identityOf, MARKER_FOLDERS, readMarker } from "../../projects/markers.ts";
import { type Presence, presenceOf } from "../../projects/presence.ts";
import type { Project, Registry } from "../../projects/registry.ts";
import { isGuarded, walkFolders } from "../../projects/roots.ts";
import type { State } from "../../projects/state.ts";
import { isTemporaryTree } from "../../projects/transfers/names.ts";
import { inPresentHome } from "./former_home.ts";
import { cloneAtFormerPath, isRecloned } from "./judge.ts";

type Entry = [id: string, project: Project];

/** Collects where projects' folders are. Each method is one way of looking, and none looks at a folder twice. */
export class FolderSearch {
  /** For each project that has been examined, what is at its registered path. */
  readonly presence = new Map<string, Presence>();
  /** For each id, the folders that have its marker or are its very directory. */
  readonly found = new Map<string, Set<string>>();
  private readonly away: Entry[] = [];
  /** The projects whose marker is at their path, in another directory than before. */
  private readonly replaced: Entry[] = [];
  private readonly looked = new Set<string>();
  private readonly walked = new Set<string>();
  private readonly registry: Registry;
  private readonly byIdentity: Map<string, string[]>;

  constructor(private readonly context: Context, private readonly state: State) {
    const { projects } = state.registry;
    this.registry = state.registry;
    this.byIdentity = Map.groupBy(projects.keys(), (id) => projects.get(id)!.identity ?? "");
  }

  /** Looks at a project's registered path, and gives whether it is away from there. */
  examine(id: string): boolean {
    const project = this.registry.projects.get(id);
    if (project && !this.presence.has(id)) {
      const presence = presenceOf(id, project);
      this.presence.set(id, presence);
      if (isAway(presence)) this.away.push([id, project]);
      if (presence === "present" && isReplaced(project)) this.replaced.push([id, project]);
    }
    return isAway(this.presence.get(id));
  }

  /** Notes whose a folder is. With `byIdentity`, one without a marker counts for a project that is away. */
  lookAt(path: string, byIdentity = true): void {
    if (this.looked.has(path)) return;
    const id = attempt(() => readMarker(path) ?? (byIdentity ? this.awayProjectAt(path) : undefined));
    if (id || byIdentity) this.looked.add(path);
    if (!id) return;

    this.examine(id);
    const isInPlace = this.pathOf(id) === path && this.presence.get(id) === "present";
    const real = isInPlace ? path : realPath(path);
    const { dataFolder, platform: { spelling } } = this.context;
    if (isInTrash(real) || isTemporaryTree(real) || spelling.contains(dataFolder, real)) return;
    this.found.set(id, (this.found.get(id) ?? new Set<string>()).add(real));
  }

  /** Looks for each project of a former home folder at the same place in this one. */
  lookInPresentHome(): void {
    for (const [id, { real_path }] of this.registry.projects) {
      const place = inPresentHome(this.context, this.registry, real_path);
      if (place === undefined) continue;
      if (attempt(() => stat(place)?.isDirectory && (readMarker(place) ?? id) === id)) {
        // The former home may still be there, but its agents are no longer this one's.
        this.presence.set(id, "absent");
        this.found.set(id, new Set([realPath(place)]));
      } else this.examine(id);
    }
  }

  /** Widens a narrow search to the projects in the folders that were left or taken, as after a swap. */
  examineNeighbours(): void {
    const known = () => this.presence.size + this.found.size;
    let before;
    do {
      before = known();
      for (const [, { real_path }] of [...this.away]) this.lookAt(real_path);
      if (this.presence.size !== this.registry.projects.size) this.examineBelowChangedPaths();
    } while (known() !== before);
  }

  walk(roots: readonly string[], depth?: number): void {
    const byIdentity = this.hasLost();
    for (const [folder, entries] of walkFolders(this.context, roots, { depth, seen: this.walked })) {
      if (byIdentity || entries.some(({ name }) => MARKER_FOLDERS.includes(name))) this.lookAt(folder, byIdentity);
    }
  }

  /** Walks what is left around the lost projects' old paths, and the home folder. */
  walkFurther(): void {
    const { home, settings, platform: { spelling } } = this.context;
    const around = this.lost().flatMap(([, { real_path }]) => nearestFolder(real_path) ?? []);
    const nearby = around.filter((folder) => dirname(folder) !== folder && !spelling.contains(folder, home));
    this.walk([...new Set([...nearby, home])], settings.scan_max_depth);
  }

  /** A project inside another goes where that goes, also into folders that no walk enters. */
  followNested(): void {
    const { spelling } = this.context.platform;
    const elsewhere = new FolderIndex<{ from: string; places: string[] }>(spelling);
    for (const id of this.found.keys()) {
      const from = this.pathOf(id);
      const places = this.otherPlacesOf(id);
      if (from && places.length > 0) elsewhere.set(from, { from, places });
    }
    for (const { real_path: path } of this.registry.projects.values()) {
      const outer = elsewhere.around(dirname(path));
      outer?.places.forEach((to) => this.lookAt(spelling.rebase(path, outer.from, to)));
    }
  }

  /** Finds a rename on the spot, of the folder or of one above it, even to a name that walks pass over. */
  lookBesideOldPaths(): void {
    const oldPaths = this.lost().map(([, { real_path }]) => real_path);
    for (const [parent, paths] of Map.groupBy(oldPaths, nearestFolder)) {
      if (parent === undefined) continue;
      const remainders = paths.map((path) => path.slice(parent.length).split(/[\\/]/).filter(Boolean).slice(1));
      for (const sibling of this.foldersIn(parent)) {
        for (const remainder of remainders) this.lookAt(join(sibling, ...remainder));
      }
    }
  }

  hasLost(): boolean {
    return this.lost().length > 0;
  }

  /** Whether a copy or a new clone is about to be taken for a project, for the first time. */
  hasNewStandIn(): boolean {
    return this.lost().some(([id, project]) => {
      const places = this.found.get(id);
      if (places) return !places.has(this.state.claims.lastSeen.get(id)!);
      return this.presence.get(id) === "present" || this.hasNewClone(id, project);
    });
  }

  /** Whether a clone was made at a project's path or its former one, or a tracked clone has moved to its path. */
  private hasNewClone(id: string, project: Project): boolean {
    const { context, registry } = this;
    const occupant = attempt(() => readMarker(project.real_path));
    if (occupant && this.presence.get(occupant) === "absent" && isClonedAgain(context, project)) return true;
    const isUnseen = !this.state.claims.lastSeen.has(id);
    return isRecloned(context, project) || (isUnseen && cloneAtFormerPath(context, registry, project) !== undefined);
  }

  /** The projects whose very own directory has not been found. A copy may have been. */
  private lost(): Entry[] {
    const absent = this.away.filter(([id]) => this.presence.get(id) === "absent");
    return [...absent, ...this.replaced].filter(([id, { identity }]) =>
      !this.found.get(id)?.values().some((path) => !areOtherDirectories(identity, identityOf(path)))
    );
  }

  private examineBelowChangedPaths(): void {
    const taken = [...this.found.keys()].flatMap((id) => this.otherPlacesOf(id));
    const changed = [...taken, ...this.away.map(([, { real_path }]) => real_path)];
    if (changed.length === 0) return;
    const index = new FolderIndex(this.context.platform.spelling, changed.map((path) => [path, true]));
    for (const [id, { real_path }] of this.registry.projects) {
      if (index.around(real_path)) this.examine(id);
    }
  }

  private awayProjectAt(path: string): string | undefined {
    return this.byIdentity.get(identityOf(path)!)?.findLast((id) => this.examine(id));
  }

  private pathOf(id: string): string | undefined {
    return this.registry.projects.get(id)?.real_path;
  }

  private otherPlacesOf(id: string): string[] {
    return [...this.found.get(id)!].filter((path) => path !== this.pathOf(id));
  }

  private foldersIn(parent: string): string[] {
    const entries = attempt(() => list(parent)) ?? [];
    const folders = entries.filter(({ isDirectory }) => isDirectory).map(({ name }) => join(parent, name));
    return folders.filter((folder) => !isGuarded(this.context, folder));
  }
}

function isAway(presence?: Presence): boolean {
  return presence === "absent" || presence === "unreachable";
}

function isReplaced({ real_path, identity }: Project): boolean {
  return areOtherDirectories(identity, attempt(() => identityOf(real_path)));
}

function nearestFolder(path: string): string | undefined {
  return ancestry(dirname(path)).find((folder) => attempt(() => stat(folder)));
}
