import { dirname, join } from "node:path";
import type { Machine, Store } from "../../contract/agent.ts";
import { comparable, hashName, PROMPTS } from "../gemini/layout.ts";
import type { StateKind } from "../../shared/state_files.ts";
import { qwenHome, runtimeFolders } from "./places.ts";

export const TRANSCRIPT = "transcript.jsonl", RUNTIME = "runtime.json";

/** In `projects/<key>`, where the key is that of the git root if there is one. */
export const KEYED: StateKind[] = [{ kind: "memory", names: /^memory$/ }];
/** In `tmp/<hash>`. The earliest releases kept their sessions there, in `chats`. */
export const HASHED: StateKind[] = [
  { kind: "saved chats", names: /^(chats|checkpoint-.*\.json)$/ },
  { kind: PROMPTS, names: /^logs\.json$/, minor: true },
  { kind: "shell history", names: /^shell_history$/, minor: true },
];

/** The name of a folder's place under `projects`. Different folders can share one. */
export function keyOf(machine: Machine, folder: string): string {
  return comparable(machine, folder).replace(/[^a-zA-Z0-9]/g, "-");
}

export function hashOf(store: Store, folder: string): string {
  return hashName(comparable(store, folder));
}

export function bucketOf(store: Store, folder: string): string {
  return join(store.root, keyOf(store, folder));
}

export function chatsIn(bucket: string, archived: boolean): string {
  return join(bucket, "chats", archived ? "archive" : "");
}

export function placeOf(store: Store, kind: string, folder: string): string {
  const keyed = KEYED.some((candidate) => candidate.kind === kind);
  return keyed ? bucketOf(store, folder) : join(dirname(store.root), "tmp", hashOf(store, folder));
}

/** A path in Qwen's home, which need not be the folder that holds `projects`. */
export function inHome(store: Machine & { root: string }, ...names: string[]): string {
  const above = dirname(store.root);
  return join(runtimeFolders(store).includes(above) ? qwenHome(store) : above, ...names);
}

/** A session's single files that no move affects, by their names in a bundle. */
export function filesById(store: Store, id: string): [name: string, path: string][] {
  return [["todos.json", join(dirname(store.root), "todos", `${id}.json`)], [
    "plan.md",
    inHome(store, "plans", `${id}.md`),
  ]];
}
