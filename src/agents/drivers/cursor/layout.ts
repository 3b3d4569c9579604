import { basename, dirname, join } from "node:path";
import { digest } from "../../../base/builtins.ts";
import { parseObject } from "../../../base/json.ts";
import type { Store } from "../../contract/agent.ts";

/** Names within a chat's folder. */
export const DATABASE = "store.db", META = "meta.json";
/** Names in a bundle. The last two are made from the database, for reading only. */
export const TRANSCRIPT = "transcript", SUMMARY = "summary.json", MESSAGES = "messages.jsonl";

export function bucketName(folder: string): string {
  return digest("md5", folder);
}

export function slugOf(folder: string): string {
  return folder.replace(/[^A-Za-z0-9]+/g, "-").replace(/^-|-$/g, "");
}

/** The readable copies of a folder's chats. */
export function transcriptsOf(store: Store, folder: string): string {
  return transcriptsUnder(store, slugOf(folder));
}

export function transcriptsUnder(store: Store, slug: string): string {
  return join(projectsFolder(store), slug, "agent-transcripts");
}

/** It lies beside `chats`, unless a variable has moved one of the two. */
export function projectsFolder({ root, home, env, platform: { spelling } }: Store): string {
  const own = dirname(root), usual = join(home, ".cursor");
  const inUse = [usual, env.CURSOR_CONFIG_DIR, env.XDG_CONFIG_HOME && join(env.XDG_CONFIG_HOME, "cursor")]
    .some((named) => named && spelling.same(named, own));
  // A process without the user's variables still meets the store that XDG_CONFIG_HOME once named.
  const apart = inUse || (basename(own) === "cursor" && spelling.same(dirname(own), join(home, ".config")));
  return join(apart ? env.CURSOR_DATA_DIR || usual : own, "projects");
}

/** The forms that a chat's transcript has had: a folder, and before that single files. */
export const TRANSCRIPT_ENDINGS = ["", ".jsonl", ".txt"];

export function metaAt(text: string, cwd: string): string {
  const meta = parseObject(text);
  return meta && "cwd" in meta ? JSON.stringify({ ...meta, cwd }) : text;
}
