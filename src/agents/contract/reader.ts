import type { Bundle, PackedFile, PackedSession } from "./bundle.ts";
import type { Cursor, Event } from "./events.ts";
import type { FolderState, History, Session, Store } from "./store.ts";

export interface Chosen<S extends Session = Session, F extends FolderState = FolderState> extends History<S, F> {
  /** The bundle is only read, so files that have no events and that no event names may be left out. */
  forReading?: boolean;
}

/**
 * Reads an agent's stores, which is enough for search, reports and backups. Everyday commands load it and call
 * `history`, so import a heavy library inside the method that needs it.
 */
export interface Reader<S extends Session = Session, F extends FolderState = FolderState> {
  /** From heads and tails only. Throws when the store as a whole cannot be read. */
  history(store: Store): History<S, F> | Promise<History<S, F>>;
  /** The chosen part of `history`, in the same order, as files that name no place in the store. Never credentials. */
  pack(store: Store, history: History<S, F>, chosen: Chosen<S, F>): Bundle | Promise<Bundle>;
  /** The events of a packed file from the cursor on. The cursor advances as they are taken. */
  read(file: PackedFile, cursor: Cursor): Iterable<Event>;
  /**
   * For an agent whose files keep what a rewind dropped, or lack what a fork inherited: the session's events as the
   * agent would go on from them.
   */
  current?(session: PackedSession): Promise<Iterable<Event>>;
  /** A tool's output without the paths that `relink` and `unpack` rewrite in it. Versions are compared by this. */
  lastingOutput?(text: string): string;
  /**
   * For an agent that tells a folder from an earlier one at its path: which of these sessions it no longer offers for
   * that reason. Relinking them to the folder that they have mends it.
   */
  stranded?(store: Store, sessions: S[]): Promise<S[]>;
  /** For an agent that is keyed by path: the names that a folder is filed under, current form first. */
  keys?(store: Store, folder: string): string[];
}

export type Lister = Pick<Reader, "history">;
