import { basename, delimiter, join } from "node:path";
import type { PackedSession } from "../agents/contract/bundle.ts";
import { liveSessions } from "../agents/shared/abilities.ts";
import type { Agent, FolderState, History, LiveSession, Reader, Session, Store } from "../agents/contract/agent.ts";
import { AGENTS } from "../agents/mod.ts";
import { attempt } from "../base/errors.ts";
import { FileFacts } from "../base/file_facts.ts";
import { stat } from "../base/files.ts";
import { Listings } from "../base/listings.ts";
import { expandPath, realPath } from "../base/typed_path.ts";
import { type ItemName, keyOf } from "./claims.ts";
import type { Context } from "./context.ts";
import { Glance } from "./glance.ts";
import type { Registry } from "./registry.ts";
import { startingSessions } from "./starting.ts";
import type { State } from "./state.ts";
import { namedRoots } from "./whereabouts.ts";

export interface StoreRoot {
  root: string;
  source: "env" | "config" | "default";
}

function rootVariable({ name }: Agent): string {
  return `AHT_ROOT_${name.toUpperCase().replaceAll("-", "_")}`;
}

/**
 * Where an agent's stores may be, the one that it would use now first. `AHT_ROOT_*` names them all. Otherwise
 * `backend_roots` stands in for the usual place, and the places that the agent's own variables name, or once named, count too.
 */
export function rootsOf(context: Context, agent: Agent, registry?: Registry): StoreRoot[] {
  const [usual, ...chosen] = agent.roots(context);
  const from = (source: StoreRoot["source"], roots: string[], find = (root: string) => root) =>
    roots.filter(Boolean)
      .map((root) => source === "default" && root.startsWith(context.home) ? root : find(expandPath(root, context)))
      .map((root) => ({ root: agent.storeAt?.(root) ?? root, source }));
  // People also name the folder that the store is in, such as ~/.claude.
  const storeIn = (folder: string) => {
    const name = basename(usual);
    const inner = join(folder, name);
    return basename(folder) !== name && attempt(() => stat(inner)?.isDirectory) ? inner : folder;
  };
  const forced = from("env", context.env[rootVariable(agent)]?.split(delimiter) ?? [], storeIn);
  const configured = [context.settings.backend_roots[agent.name] ?? []].flat();
  const roots = forced.length > 0 ? forced : [
    ...from("env", chosen),
    ...configured.length > 0 ? from("config", configured, storeIn) : from("default", usualRoots(context, agent, usual)),
    ...from("env", registry?.knownStores[agent.name] ?? []),
  ];
  if (roots.length === 1) return roots;
  return [...Map.groupBy(roots, ({ root }) => attempt(() => realPath(root)) ?? root).values()].map(([first]) => first);
}

/** The usual places that exist, or else the first of them. */
function usualRoots(context: Context, agent: Agent, first: string): string[] {
  const others = agent.otherRoots?.(context).filter(mayExist) ?? [];
  return others.length === 0 || mayExist(first) ? [first, ...others] : others;
}

/** Also true of a place that is out of reach. */
function mayExist(root: string): boolean {
  return attempt(() => stat(root) !== undefined) ?? true;
}

/** The agents that have a store here. */
export function presentAgents(context: Context, registry?: Registry): Agent[] {
  return AGENTS.filter((agent) => rootsOf(context, agent, registry).some(({ root }) => mayExist(root)));
}

/** Notes the stores that agents' own variables name in this environment. */
export function rememberStores(context: Context, registry: Registry): void {
  for (const agent of AGENTS) {
    const roots = [...new Set([...registry.knownStores[agent.name] ?? [], ...namedRoots(agent, context)])];
    if (roots.length > 0) registry.knownStores[agent.name] = roots;
  }
}

/** The agents that the `backends` setting leaves on. */
export function enabledAgents({ settings }: Context): Agent[] {
  return AGENTS.filter(({ name }) => settings.backends?.includes(name) ?? true);
}

export function openStore(context: Context, agent: Agent, root: string, knownFolders: readonly string[] = []): Store {
  const { home, env, platform } = context;
  const takesAlong = context.settings.take_along.includes(agent.name);
  return { home, env, platform, root, knownFolders, takesAlong, facts: cacheOf(context, agent, root, FileFacts, "") };
}

function cacheOf<T extends FileFacts>(
  { dataFolder, facts }: Context,
  agent: Agent,
  root: string,
  Kind: new (path: string) => T,
  ending: string,
): T {
  const path = join(dataFolder, "cache", `${agent.name}${root.replace(/\W/g, "-").slice(-120)}${ending}.json`);
  if (!facts.has(path)) facts.set(path, new Kind(path));
  return facts.get(path) as T;
}

/** What one store holds at one moment, with its reader and the sessions that are open. */
export class Survey extends Glance {
  private open?: Promise<LiveSession[]>;

  private constructor(
    { agent, store, history, error }: Glance,
    readonly reader: Reader,
    private readonly starting: () => string[],
  ) {
    super(agent, store, history, error);
  }

  /** `starting` gives the sessions that count as open although the agent may not show it yet. */
  static async of(agent: Agent, store: Store, starting: () => string[] = () => []): Promise<Survey> {
    const reader = await agent.reader();
    return new Survey(await Glance.at(agent, store, reader), reader, starting);
  }

  /** The names that a folder is filed under, current form first; none for an agent that is keyed by cwd. */
  keys(folder: string): string[] {
    return this.reader.keys?.(this.store, folder) ?? [];
  }

  /** The same store as it is now. */
  again(): Promise<Survey> {
    return Survey.of(this.agent, this.store, this.starting);
  }

  live(): Promise<LiveSession[]> {
    return this.open ??= this.liveNow();
  }

  /** Unlike `live`, it looks again at each call. */
  async liveNow(): Promise<LiveSession[]> {
    if (this.error) return [];
    const starting = this.starting();
    const shown = (await liveSessions(this.agent, this.store, this.history))
      .filter(({ session, release }) => !(release && starting.includes(session!)));
    const unshown = this.history.sessions
      .filter(({ id }) => starting.includes(id) && !shown.some(({ session }) => session === id));
    return [...shown, ...unshown.map(({ id, folder }): LiveSession => ({ session: id, folder, state: "unknown" }))];
  }

  /** The running app that has to quit before anything in the store is changed, or before these items are. */
  async heldBy(items: readonly { inApp?: boolean }[] = []): Promise<string | undefined> {
    const { agent, store } = this;
    const isListed = items.some(({ inApp }) => inApp);
    return await agent.heldBy?.(store) ?? (isListed ? await agent.listedBy?.(store) : undefined);
  }

  /** The items that these claims name. */
  itemsOf(names: readonly ItemName[]): (Session | FolderState)[] {
    const keys = new Set(names.map(keyOf));
    return this.items.filter((item) => keys.has(keyOf(this.nameOf(item))));
  }

  async pack(session: Session): Promise<PackedSession> {
    return (await this.reader.pack(this.store, this.history, { sessions: [session], folders: [] })).sessions[0];
  }

  /** The files in the store that some sessions are packed from. */
  async pathsOf(sessions: Session[]): Promise<string[]> {
    const bundle = await this.reader.pack(this.store, this.history, { sessions, folders: [] });
    return bundle.sessions.flatMap(({ files }) => files.flatMap(({ path, scratch }) => path && !scratch ? [path] : []));
  }

  get items(): (Session | FolderState)[] {
    return [...this.history.sessions, ...this.history.folders];
  }

  /** Whether something that names a store names this one. */
  holds({ agent, store }: { agent: string; store: string }): boolean {
    return agent === this.agent.name && store === this.store.root;
  }
}

export function knownFolders({ registry, claims }: State): string[] {
  const tracked = registry.projects.values().map(({ real_path }) => real_path);
  return [...new Set([...tracked, ...claims.lastSeen.values(), ...claims.claims.map(({ folder }) => folder)])];
}

/** Looks into every store that exists, or may exist but is out of reach. `more` adds to the folders that aht knows. */
export function surveyStores(context: Context, state: State, more: readonly string[] = []): Promise<Survey[]> {
  const starting = () => startingSessions(context);
  return Promise.all(storesOf(context, state, more).map(([agent, store]) => Survey.of(agent, store, starting)));
}

/** For a query, which changes no store and so can rely on `Listings`. `afresh` lists every folder again. */
export function glanceAtStores(context: Context, state: State, afresh: boolean): Promise<Glance[]> {
  return Promise.all(
    storesOf(context, state, []).map(async ([agent, store]) => {
      store.listings = cacheOf(context, agent, store.root, Listings, ".folders");
      if (afresh) store.listings.forget();
      return Glance.at(agent, store, await (agent.lister?.() ?? agent.reader()));
    }),
  );
}

function storesOf(context: Context, state: State, more: readonly string[]): [Agent, Store][] {
  const known = [...knownFolders(state), ...more];
  return enabledAgents(context).flatMap((agent) =>
    rootsOf(context, agent, state.registry).filter(({ root }) => mayExist(root))
      .map(({ root }): [Agent, Store] => [agent, openStore(context, agent, root, known)])
  );
}

/** Sessions and folder state as a History. */
export function asHistory(items: readonly (Session | FolderState)[]): History {
  return { sessions: items.filter((item) => "id" in item), folders: items.filter((item) => "kind" in item) };
}
