import type { Store } from "./store.ts";
import type { Lock } from "../../plan/steps.ts";

/** Everywhere that an agent repeats what was said in a session. Never its settings or logins, which need their keys. */
export interface Records {
  /** Files and folders, which need not exist. */
  places: string[];
  /** Files that break when any byte changes. */
  sealed?: RegExp;
  /** The agent's locks that rewriting the file at a real path needs. */
  locks?(path: string): Lock[];
}

export type RecordsReader = (store: Store) => Records;
