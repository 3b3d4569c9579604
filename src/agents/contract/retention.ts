import type { Store } from "./store.ts";
import type { Unit } from "../../plan/steps.ts";

/** An agent's clean-up of old history, as its settings stand. */
export interface Retention {
  /** What it deletes, in the user's words. */
  what: string;
  /** Whole sessions go, not only files beside them. */
  sessions: boolean;
  /** Days without use after which it deletes; absent when age does not matter. */
  days?: number;
  /** It keeps only this many sessions for each folder. */
  most?: number;
  /** The file and the key that decide it. */
  file: string;
  setting: string;
  warning?: string;
  /** The change of settings that ends the deleting. */
  keep(): Unit;
}

export type RetentionReader = (store: Store) => Retention | Promise<Retention>;
