import { dirname, join } from "node:path";
import { PROGRAMS } from "./programs.ts";
import { digest } from "../../../base/builtins.ts";
import { readText } from "../../../base/files.ts";
import { type Foreign, parseObject } from "../../../base/json.ts";
import type { Process } from "../../../platform/platform.ts";
import type { Store } from "../../contract/agent.ts";
import { processesOf } from "../../shared/running.ts";

export const ENTRY = "project entry";
/** Names within a session's folder. */
export const CONTEXT = "context.jsonl", WIRE = "wire.jsonl", STATE = "state.json";

export function bucketName(folder: string): string {
  return digest("md5", folder);
}

export function bucketOf(store: Store, folder: string): string {
  return join(store.root, bucketName(folder));
}

/** `kimi.json`, the only map from folders to buckets. */
export function catalogFile(store: Store): string {
  return join(dirname(store.root), "kimi.json");
}

/** The catalog's entries; undefined when there is no catalog. Throws for one of another format. */
export function readEntries(store: Store): Foreign[] | undefined {
  const text = readText(catalogFile(store)), entries = parseObject(text)?.work_dirs;
  if (text === undefined || (Array.isArray(entries) && entries.every((entry) => typeof entry?.path === "string"))) {
    return entries;
  }
  throw new Error(`${catalogFile(store)} is not in a format that aht knows`);
}

export function isLocal({ kaos = "local" }: Foreign): boolean {
  return kaos === "local";
}

/** It leaves no mark of an open session. */
export function running(store: Store): Process[] {
  return processesOf(store, ...PROGRAMS);
}
