import type { Platform } from "../../platform/platform.ts";
import type { Session } from "./store.ts";

/** Where an agent's files and lists disagree. aht only reports that. */
export interface Mismatch {
  what: string;
  /** Paths or session ids. */
  names: string[];
  fix: string;
}

export type MismatchFinder = (sessions: Session[], platform: Platform) => Mismatch[];
