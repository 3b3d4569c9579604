import { dirname, join } from "node:path";
import { digest } from "../../../base/builtins.ts";
import type { Store } from "../../contract/agent.ts";

export const PROJECT = "project entry";
/** Names within a session's folder. */
export const STATE = "state.json", MAIN_WIRE = "agents/main/wire.jsonl", WIRE = /^agents\/([^/]+)\/wire\.jsonl$/;

export function leafOf(folder: string): string {
  return folder.split(/[\\/]/).findLast(Boolean) ?? "";
}

/** The name of the folder under `sessions` that holds a project's sessions, and the project's key in the catalog. */
export function bucketName(folder: string): string {
  const trimmed = (text: string) => text.replace(/^-+|-+$/g, "");
  const slug = trimmed(trimmed(leafOf(folder).toLowerCase().replace(/[^a-z0-9._-]+/g, "-")).slice(0, 40));
  const hash = digest("sha256", folder.replaceAll("\\", "/").replace(/\/+$/, "")).slice(0, 12);
  return `wd_${/^\.{0,2}$/.test(slug) ? "workspace" : slug}_${hash}`;
}

/** The desktop and web apps give their projects keys that do not depend on the folder. */
export function isManaged(key: string): boolean {
  return key.startsWith("wm_");
}

/** A path in Kimi Code's own folder, which holds `sessions`. */
export function inHome(store: Store, ...names: string[]): string {
  return join(dirname(store.root), ...names);
}

/** Whether a session's state or binding names this machine. The paths of any other are not ours to change. */
export function isLocal({ environmentId = "local" }: { environmentId?: unknown }): boolean {
  return environmentId === "local";
}
