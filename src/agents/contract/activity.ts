import type { Unit } from "../../plan/steps.ts";
import type { History, Store } from "./store.ts";

/** Tells which sessions are open, and what they are doing. */
export interface Activity {
  /** `programs` are the agent's own. */
  live(store: Store, history: History, programs: readonly string[]): LiveSession[] | Promise<LiveSession[]>;
  /** For an agent that keeps a file for each open session: their folder, which the watcher watches. */
  liveFolder?(store: Store): string;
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
