import { basename, dirname, join } from "node:path";
import type { Store } from "../../contract/agent.ts";

export const SIDEBAR = "sidebar";
/** Names within a session's folder. */
export const EVENTS = "events.jsonl", WORKSPACE = "workspace.yaml", DATABASE = "session.db";
export const REWIND = "rewind-file-snapshots", REWIND_INDEX = `${REWIND}/index.json`;
/** Names in a bundle. The summary is made from the workspace file and the database, for reading only. */
export const SUMMARY = "summary.json", OLDER_JSON = "older.json", OLDER_LOG = "older.jsonl";

/** A path in Copilot's own folder, which holds `session-state`. */
export function inHome(store: Store, ...names: string[]): string {
  return join(dirname(store.root), ...names);
}

/** Where sessions are kept now, and where they were before 0.0.342. A root with either name stands for both. */
export function foldersOf(store: Store): [current: string, older: string] {
  return /^(history-)?session-state$/.test(basename(store.root))
    ? [inHome(store, "session-state"), inHome(store, "history-session-state")]
    : [store.root, store.root];
}
