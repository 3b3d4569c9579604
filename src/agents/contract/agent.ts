import type { FileFacts } from "../../base/file_facts.ts";
import type { Listings } from "../../base/listings.ts";
import type { PathMap } from "../../base/path_map.ts";
import type { Environment } from "../../base/typed_path.ts";
import type { Unit } from "../../plan/steps.ts";
import type { Platform } from "../../platform/platform.ts";
import type { Bundle, PackedFile, PackedFolder, PackedSession } from "./bundle.ts";
import type { Cursor, Event } from "./events.ts";

/** What every run knows about an agent. The rest loads only when the agent has a store. */
export interface Agent {
  /** As in settings, flags and JSON. */
  name: string;
  label: string;
  /** The release that the recipes were proven on with the real program, or null. */
  provenOn: string | null;
  /** Whether sessions are filed under a name made from the folder, or only record the folder inside. */
  keyedBy: "path" | "cwd";
  /** Where the store usually is, then any other places that the agent's own variables name. */
  roots(machine: Machine): string[];
  /** The store that a root from the settings stands for, where one store goes by several paths. */
  storeAt?(root: string): string;
  load(): Promise<Driver>;
}

/** The user's surroundings. For a staging store, `home` is that of the machine that the store is meant for. */
export interface Machine {
  home: string;
  env: Environment;
  platform: Platform;
}

/** One place where an agent keeps history. A user has one for each account. */
export interface Store extends Machine {
  root: string;
  facts: FileFacts;
  /** Given where a quick look will do, for a driver to list the folders of a large store with. */
  listings?: Listings;
  /** Folders that aht knows, for matching keys that cannot be decoded. */
  knownFolders: readonly string[];
}

export interface Session {
  id: string;
  /** The folder that the agent files it under; empty when that cannot be told. */
  folder: string;
  /** Milliseconds since 1970. */
  began: number;
  /** When the agent itself filed it under `folder`, if it began in another. */
  refiled?: number;
  updated: number;
  bytes: number;
  /** Changes whenever the conversation or its place does. */
  stamp: string;
  /** For a subagent that the agent keeps as a session of its own: the session that started it. */
  parent?: string;
  /** Started without a terminal, so the agent's own "continue" passes over it. */
  headless?: boolean;
}

/** What an agent keeps for a folder apart from sessions. One folder has at most one of each kind in a store. */
export interface FolderState {
  /** In the user's words: "memory", "prompt history", "settings". */
  kind: string;
  folder: string;
  /** It is the agent's bookkeeping or the user's settings: it follows a move, but alone it is not history. */
  minor?: boolean;
}

export interface History<S extends Session = Session, F extends FolderState = FolderState> {
  sessions: S[];
  folders: F[];
  /** What could not be read or is not recognised, a sentence each. It is left alone. */
  problems?: string[];
}

export interface Destination {
  /** The folder that the item is to be filed under. */
  to: string;
  /** For the other paths that the item records. */
  paths: PathMap;
}

export interface Move<Item> extends Destination {
  item: Item;
  /** The folder is the very same directory as before, so its settings may follow. Trust never does. */
  sameDirectory: boolean;
  /** Entries of folder state from this time on were made in another folder that has taken the old path. */
  before?: number;
}

export interface Moves<S = Session, F = FolderState> {
  sessions: Move<S>[];
  folders: Move<F>[];
}

export interface ArrivingSession<S = Session> extends Destination {
  item: PackedSession;
  /** The id to store it under: its own, or one from `freshId`. */
  id: string;
  /** An earlier version that is in the store, and that this one continues. It must not stay beside the new one. */
  replaces?: S;
  /** The time to count as its last use, so that the agent's clean-up spares it. Otherwise its own times stay. */
  touched?: number;
}

export interface Arrivals<S = Session> {
  sessions: ArrivingSession<S>[];
  folders: (Destination & { item: PackedFolder })[];
}

/**
 * Work on some items that succeeds or fails as one. Tasks run in order, and each is planned just before it runs, so it
 * sees what earlier ones did. One whose `plan` throws is reported and holds up no other.
 */
export interface Task {
  /** The very objects that were passed in. Every item belongs to at least one task, and is done when the last is. */
  items: object[];
  plan(): Unit | Promise<Unit>;
}

export interface LiveSession {
  /** Absent when the process cannot be paired with a session; then all sessions in `folder` count as open. */
  session?: string;
  folder?: string;
  pid?: number;
  state: "working" | "waiting" | "idle" | "unknown";
  waitingFor?: string;
  /** Steps that close a session which nobody is using any more, but which the agent still holds. */
  release?(): Unit;
}

export type Intent =
  | { do: "resume"; session: string; prompt?: string }
  | { do: "start"; prompt?: string; session?: undefined }
  | { do: "headless"; prompt: string; session?: string };

type Soon<T> = T | Promise<T>;

/**
 * All that aht does with one agent's stores. A driver only reads and plans; the executor makes every change.
 * `history` must stay cheap to load and to run: import a heavy library inside the method that needs it.
 */
export interface Driver<S extends Session = Session, F extends FolderState = FolderState> {
  /** From heads and tails only. Throws when the store as a whole cannot be read. */
  history(store: Store): Soon<History<S, F>>;
  /** The names that a folder is filed under, current form first; none for an agent that is keyed by cwd. */
  keys(store: Store, folder: string): string[];
  live(store: Store, history: History<S, F>): Soon<LiveSession[]>;
  /** `history` is the whole store. No moving session is open, and none has a twin that stays at its destination. */
  relink(store: Store, history: History<S, F>, moves: Moves<S, F>): Soon<Task[]>;
  /** The chosen part of `history`, in the same order, as files that name no place in the store. Never credentials. */
  pack(store: Store, history: History<S, F>, chosen: History<S, F>): Soon<Bundle>;
  /** Adds sessions whose ids are free, unless they replace one. A bundle is untrusted: check every name in it. */
  unpack(store: Store, history: History<S, F>, arrivals: Arrivals<S>): Soon<Task[]>;
  /** Takes sessions and folder state out of the store by setting them aside. */
  remove(store: Store, history: History<S, F>, chosen: History<S, F>): Soon<Task[]>;
  /** A new id in the agent's own form. */
  freshId(id: string): string;
  /** The events of a packed file from the cursor on. The cursor advances as they are taken. */
  read(file: PackedFile, cursor: Cursor): Iterable<Event>;
  /** The command line, to run in the session's folder; undefined when the agent has none for this. */
  command(intent: Intent): string[] | undefined;
}
