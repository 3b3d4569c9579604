import { join } from "node:path";
import * as v from "valibot";
import type { FolderState, Session } from "../agents/contract/agent.ts";
import { discard, readText, stat, writeAtomic } from "../base/files.ts";
import { readState } from "../base/state_file.ts";
import type { Context } from "./context.ts";
import type { Registry } from "./registry.ts";

const FORMAT = 1;

/** Names one session or one piece of folder state. Another tool's copy leaves one id in two folders. */
export interface ItemName {
  agent: string;
  /** The store's root. */
  store: string;
  session?: string;
  /** The kind of folder state. */
  state?: string;
  folder: string;
}

/** Why history is on its way to a project. */
interface Assignment {
  project: string;
  /** The project's folder as the history records it. */
  root: string;
  /** See `Move.before` and `Move.sameDirectory`. */
  before?: number;
  sameDirectory?: boolean;
  /** A session that was open as its folder moved goes with it, whatever is typed in it afterwards. */
  wasOpen?: boolean;
  /** The operation that decided it. Absent while the move is undecided. */
  cause?: string;
  /** Where to put it, if not in the folder that the registry has for the project when it runs. */
  target?: string;
  /** It stays with this project, and `project` gets a copy. */
  source?: string;
}

/** An item that belongs to a project other than the one at its recorded path, until it has been relinked. */
export interface Claim extends ItemName, Assignment {
  /** The id that the copy of a session gets. */
  copyId?: string;
}

/** The rule that picks a project's items from one store. It is kept only while that store cannot be read. */
export interface Binding extends Assignment {
  agent: string;
  store: string;
  /** Folders below `root` that are other projects. */
  except: string[];
  /** Where the project has been seen, for telling the sessions that are open there. */
  seenAt?: string;
  /** Sessions last used before this time are those of a project that had the path earlier. */
  after?: number;
  /** Another project has only just taken `root`. A session that has gone on there since was open all along. */
  isJustTaken?: boolean;
}

/** What a finished unit did with an item. */
export interface Placement extends ItemName, Assignment {
  to: string;
  /** The project's folder as the item records it now. */
  newRoot: string;
  copyId?: string;
}

export function nameOf(agent: string, store: string, item: Session | FolderState): ItemName {
  return { agent, store, folder: item.folder, ..."id" in item ? { session: item.id } : { state: item.kind } };
}

export function keyOf({ agent, store, session, state, folder }: ItemName): string {
  return `${agent}\0${store}\0${session ?? ""}\0${state ?? ""}\0${folder}`;
}

/** The content of `claims.json`. */
export interface SavedClaims {
  claims: Claim[];
  bindings: Binding[];
  /** See `Claims.lastSeen`. */
  sightings: [project: string, path: string][];
}

const schema = () => {
  const assignment = { project: v.string(), root: v.string(), agent: v.string(), store: v.string() };
  return v.object({
    claims: v.array(v.looseObject({ ...assignment, folder: v.string() })),
    bindings: v.array(v.looseObject({ ...assignment, except: v.array(v.string()) })),
    sightings: v.array(v.tuple([v.string(), v.string()])),
  });
};

/** `claims.json`: which history is whose while folders and records disagree. With nothing under way there is no file. */
export class Claims {
  claims: Claim[];
  bindings: Binding[];
  /** Where a project was last seen, while its move is undecided or declined. */
  readonly lastSeen: Map<string, string>;
  private readonly path: string;

  constructor({ dataFolder }: Context) {
    this.path = join(dataFolder, "claims.json");
    const fix =
      "It lists relinks that are waiting. Move it away, then reattach their history with aht orphans --match.";
    const saved = stat(this.path) && readState(this.path, { schema: schema(), version: FORMAT, fix });
    this.claims = saved?.claims ?? [];
    this.bindings = saved?.bindings ?? [];
    this.lastSeen = new Map(saved?.sightings);
  }

  /** The claims of ownership, which leaves out those for copies, by item. */
  byItem(): Map<string, Claim> {
    return new Map(this.claims.filter(({ source }) => !source).map((claim) => [keyOf(claim), claim]));
  }

  /** The claims that wait for nothing but the chance to run. */
  due(): Claim[] {
    return this.claims.filter(({ project, target }) => target !== undefined || !this.lastSeen.has(project));
  }

  /** Everything claimed or still to be claimed for a project. */
  assignmentsOf(project: string): Assignment[] {
    return [...this.claims, ...this.bindings].filter((assignment) => assignment.project === project);
  }

  /** Follows items to where they have been put. All at once, because two of them may have traded places. */
  advance(placements: readonly Placement[]): void {
    const moved = new Map(placements.filter(({ source }) => !source).map((placement) => [keyOf(placement), placement]));
    const copied = new Set(placements.filter(({ source }) => source).map((copy) => keyOf(copy) + copy.project));
    this.claims = this.claims.flatMap((claim): Claim[] => {
      if (claim.source && copied.has(keyOf(claim) + claim.project)) return [];
      const placement = moved.get(keyOf(claim));
      if (!placement) return [claim];
      const arrived = !claim.source && claim.target === placement.newRoot;
      return [{
        ...claim,
        folder: placement.to,
        root: placement.newRoot,
        before: undefined,
        target: arrived ? undefined : claim.target,
      }];
    });
  }

  /** Drops what no longer says more than the registry does. */
  tidy(registry: Registry): void {
    const folderOf = (project: string) => registry.projects.get(project)?.real_path;
    for (const [project, path] of this.lastSeen) {
      if ((folderOf(project) ?? path) === path) this.lastSeen.delete(project);
    }
    const needed = ({ project, root, target, source }: Assignment) =>
      target !== undefined ||
      (folderOf(project) !== undefined &&
        (source !== undefined || this.lastSeen.has(project) || root !== folderOf(project)));
    this.claims = this.claims.filter(needed);
    this.bindings = this.bindings.filter(needed);
  }

  /** Only under aht's lock. */
  save(): void {
    const { claims, bindings } = this;
    const sightings = [...this.lastSeen];
    if (claims.length + bindings.length + sightings.length === 0) return discard(this.path);
    const text = `${JSON.stringify({ version: FORMAT, claims, bindings, sightings })}\n`;
    if (text !== readText(this.path)) writeAtomic(this.path, text);
  }
}
