import { join } from "node:path";
import { list, stat } from "../../../base/files.ts";
import type { Store } from "../../contract/agent.ts";
import type { Schema } from "../../shared/databases.ts";

export const SCHEMA: Schema = {
  sessions: ["id", "source", "cwd", "started_at", "parent_session_id", "end_reason", "title"],
  messages: ["id", "session_id", "role", "content", "timestamp"],
};
export const PROJECTS: Schema = { projects: ["id", "primary_path"], project_folders: ["project_id", "path"] };

/** The databases of one name that exist: the store's own, then each profile's. */
export function databasesOf({ root }: Store, name: "state.db" | "projects.db"): string[] {
  const profiles = list(join(root, "profiles")).map((entry) => join(root, "profiles", entry.name)).sort();
  return [root, ...profiles].map((folder) => join(folder, name)).filter((path) => stat(path));
}

/** Keeps the time that an id starts with. */
export function freshId(id: string): string {
  return `${/^\d{8}_\d{6}_/.exec(id)?.[0] ?? ""}${crypto.randomUUID().slice(0, 8)}`;
}

/** hermes counts in seconds. */
export function inMs(seconds: unknown): number {
  return Math.round(Number(seconds) * 1000) || 0;
}
