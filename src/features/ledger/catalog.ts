import type { Agent, Reader, Session } from "../../agents/contract/agent.ts";
import type { PackedSession } from "../../agents/contract/bundle.ts";
import { compareText } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import type { Glance } from "../../projects/glance.ts";
import { Lineage, lineageFile, readLineage } from "../../projects/lineage.ts";
import { Owners } from "../../projects/owners.ts";
import { Privacy } from "../../projects/privacy.ts";
import { loadState, type State } from "../../projects/state.ts";
import { glanceAtStores } from "../../projects/stores.ts";

/** A place that has sessions of one agent: a store, the archive, or another computer's archive. */
export interface SessionSource {
  agent: Agent;
  archived: boolean;
  /** The store's root. */
  store?: string;
  reader(): Reader | Promise<Reader>;
  /** In the same order. */
  pack(sessions: Session[]): Promise<PackedSession[]>;
  /** For the archive: puts a session back into its agent's store, in the folder that it has today. */
  restore?(session: Session): Promise<void>;
  /** For another computer's sessions: its name. */
  machine?: string;
  /** For those: puts a session into its agent's store, and gives the id and the folder that it has there. */
  bring?(session: Session): Promise<{ id: string; folder: string }>;
  /** Whose a session is, and where its folder is today. */
  locate(session: Session): { projectId?: string; folder: string };
}

export interface Listing {
  /** Names the session in the ledger. It stays the same through a move, into the archive, and back. */
  key: string;
  source: SessionSource;
  session: Session;
}

export function sessionKey(agent: string, id: string): string {
  return `${agent} ${id}`;
}

/** Every session that exists at this moment. */
export class Catalog {
  readonly listings = new Map<string, Listing>();
  /** The sessions of private projects, which are no part of `listings`. */
  readonly privateListings: Listing[] = [];
  readonly owners: Owners;
  readonly privacy: Privacy;
  /** What could not be read, a sentence each. */
  readonly notes: string[];
  /** Agents with a store that is out of reach, whose sessions are therefore not known to be gone. */
  readonly unreachable: Set<string>;
  private knownLineage?: Lineage;

  private constructor(private readonly context: Context, readonly state: State, private readonly glances: Glance[]) {
    this.owners = new Owners(state, context.platform.spelling);
    this.privacy = new Privacy(state, context.platform.spelling);
    this.notes = glances.flatMap(({ problems }) => problems);
    this.unreachable = new Set(glances.filter(({ error }) => error).map(({ agent }) => agent.name));
    for (const glance of glances.toSorted((a, b) => compareText(a.store.root, b.store.root))) {
      const source = this.storeSource(glance);
      for (const session of glance.history.sessions) {
        let key = sessionKey(glance.agent.name, session.id);
        // Another tool's copy can leave one id in two places, each with turns of its own.
        while (this.listings.has(key)) key += "'";
        this.add({ key, source, session });
      }
    }
  }

  static async take(context: Context, afresh = false): Promise<Catalog> {
    const state = loadState(context);
    return new Catalog(context, state, await glanceAtStores(context, state, afresh));
  }

  add(listing: Listing): void {
    const { key, source, session } = listing;
    const isPrivate = this.privacy.isInUse && this.privacy.covers(source.locate(session), session.began);
    if (isPrivate) this.privateListings.push(listing);
    else this.listings.set(key, listing);
  }

  /** As it was taken, without what has been added. */
  copy(): Catalog {
    return new Catalog(this.context, this.state, this.glances);
  }

  /** Whether an archived session has something that no listed one has. */
  lacks(key: string, archived: Session): boolean {
    const listed = this.listings.get(key)?.session;
    return !listed || (listed.partial === true && !archived.partial);
  }

  get lineage(): Lineage {
    const { dataFolder, platform } = this.context;
    return this.knownLineage ??= new Lineage(readLineage(lineageFile(dataFolder)), platform.spelling);
  }

  private storeSource(glance: Glance): SessionSource {
    const { agent, store, history } = glance;
    let loaded: Promise<Reader> | undefined;
    const reader = () => loaded ??= agent.reader();
    return {
      agent,
      archived: false,
      store: store.root,
      reader,
      pack: async (sessions) =>
        (await (await reader()).pack(store, history, { sessions, folders: [], forReading: true })).sessions,
      locate: (session) => {
        const name = glance.nameOf(session);
        return { projectId: this.owners.of(name)?.project, folder: this.owners.folderToday(name) };
      },
    };
  }
}

/** The files of some sessions. One that cannot be packed has an error instead, and holds up no other. */
export async function packAll(listings: readonly Listing[]): Promise<Map<Listing, PackedSession | Error>> {
  const packed = new Map<Listing, PackedSession | Error>();
  const pack = async (group: Listing[]): Promise<void> => {
    try {
      const sessions = await group[0].source.pack(group.map(({ session }) => session));
      if (sessions.length !== group.length) throw new Error("it is no longer there");
      group.forEach((listing, i) => packed.set(listing, sessions[i]));
    } catch (error) {
      if (group.length === 1) packed.set(group[0], error as Error);
      else for (const listing of group) await pack([listing]);
    }
  };
  for (const group of Map.groupBy(listings, ({ source }) => source).values()) await pack(group);
  return packed;
}
