import { join } from "node:path";
import { digest } from "../../../base/builtins.ts";
import { readText } from "../../../base/files.ts";
import { asList, asText, type Foreign, isObject, parseObject } from "../../../base/json.ts";
import { looksAbsolute } from "../../../base/spelling.ts";
import type { Database } from "../../../base/sqlite.ts";
import type { Store } from "../../contract/agent.ts";
import { isRepository } from "../../shared/checkouts.ts";
import type { Schema } from "../../shared/databases.ts";

export const SCHEMA: Schema = {
  sessions: ["session_id", "tab_id", "cwd", "current_leaf_entry_id", "payload_json", "created_at", "updated_at"],
  session_entries: ["session_id", "entry_id", "payload_json", "ordinal"],
  session_tabs: ["tab_id", "cwd", "custom_label", "label_cwd"],
  kv_store: ["namespace", "key", "value"],
};

export const MEMORY = "memory", LISTED = "project list";
/** Files in a tab's folder. */
export const CHAT = "aethon-chat.jsonl", LABEL = "label.txt";
/** Names in a bundle. */
export const ENTRIES = "session.jsonl", TITLE = "title.jsonl";
/** The list of projects and the open tabs. Each is a value in the database, or a file where the database lacks it. */
export const PROJECTS = "projects.json", TABS = "session_ui_snapshot", DOCUMENTS = [PROJECTS, TABS];

export function databasePath({ root }: Store): string {
  return join(root, "state", "aethon.sqlite3");
}

export function documentOf(
  store: Store,
  database: Database | undefined,
  key: string,
): { value: Foreign; inFile: boolean } {
  const [row] = database?.rows("kv_store", { namespace: "state", key }) ?? [];
  return { value: parseObject(row ? asText(row.value) : readText(join(store.root, key))), inFile: !row };
}

/** Whether an entry is about another machine. */
export function isRemote({ hostId }: Foreign): boolean {
  return Boolean(hostId) && !asText(hostId).startsWith("local");
}

/** Each object in a document that names a folder on this machine, with the key that it is under. */
export function* placesIn(document: Foreign): Generator<[holder: Foreign, key: string]> {
  const remote = new Set(asList(document?.projects).filter((one) => one && isRemote(one)).map(({ id }) => id));
  const waiting = [document];
  for (const value of waiting) {
    if (Array.isArray(value)) waiting.push(...value);
    if (!isObject(value) || isRemote(value) || remote.has(value.projectId)) continue;
    for (const key of ["path", "cwd"]) if (looksAbsolute(asText(value[key]))) yield [value, key];
    // What was said in a tab stays as it was said.
    waiting.push(...Object.entries(value).filter(([key]) => key !== "messages").map(([, inner]) => inner));
  }
}

/** The key of a folder's memory: by its entry in the list of projects, else by whether it is a repository. */
export function memoryKey(projects: Foreign, folder: string): string {
  const listed = asList(projects?.projects).find((project) => project?.path === folder && !isRemote(project));
  const root = folder.startsWith("/") ? folder : folder.toLowerCase();
  return `${listed ? `aethon-project:${listed.id}` : isRepository(folder) ? "git" : "cwd"}:${root}`;
}

export function memoryFolder({ root }: Store, key: string): string {
  return join(root, "memory", "projects", `project-${digest("sha256", key).slice(0, 16)}`);
}
