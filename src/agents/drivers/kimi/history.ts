import { join } from "node:path";
import { list, mtimeOf, stampOf, stat } from "../../../base/files.ts";
import { asCount } from "../../../base/json.ts";
import { lines } from "../../../base/lines.ts";
import type { History, Session, Store } from "../../contract/agent.ts";
import { readOrReport } from "../../shared/problems.ts";
import { bucketName, catalogFile, CONTEXT, ENTRY, isLocal, readEntries, WIRE } from "./layout.ts";
import { promptHistories } from "./prompts.ts";

export interface KimiSession extends Session {
  /** Its folder of files, or its one file if it is `flat`, as in early releases. */
  path: string;
  flat: boolean;
}

export type KimiHistory = History<KimiSession>;

export function history(store: Store): KimiHistory {
  const problems: string[] = [], sessions: KimiSession[] = [], catalog = catalogFile(store);
  const keyed = (folder: string): [string, string] => [bucketName(folder), folder];
  const listed = new Map(
    readOrReport(
      problems,
      catalog,
      () =>
        store.facts.of(
          catalog,
          Deno.statSync(catalog),
          () => readEntries(store)!.filter(isLocal).map(({ path }) => keyed(path)),
        ),
    ),
  );
  let known: Map<string, string> | undefined;
  for (const { name: key, isDirectory } of list(store.root)) {
    const bucket = join(store.root, key);
    // A prefix marks a workspace on another machine.
    if (!isDirectory || /^\.|._[0-9a-f]{32}$/.test(key)) continue;
    if (!/^[0-9a-f]{32}$/.test(key)) {
      problems.push(`${bucket} is not in a layout that aht knows.`);
      continue;
    }
    const folder = listed.get(key) ?? (known ??= new Map(store.knownFolders.map(keyed))).get(key) ?? "";
    for (const entry of readOrReport(problems, bucket, () => list(bucket)) ?? []) {
      const session = readOrReport(problems, join(bucket, entry.name), () => sessionAt(store, bucket, entry, folder));
      if (session) sessions.push(session);
    }
  }
  const entries = [...listed.values()].map((folder) => ({ kind: ENTRY, folder, minor: true }));
  return { sessions, folders: [...entries, ...promptHistories(store, [...listed.values()])], problems };
}

function sessionAt(store: Store, bucket: string, entry: Deno.DirEntry, folder: string): KimiSession | undefined {
  const path = join(bucket, entry.name), flat = entry.isFile;
  if (flat && !entry.name.endsWith(".jsonl")) return;
  const log = join(path, WIRE), context = stat(flat ? path : join(path, CONTEXT)), wire = flat ? undefined : stat(log);
  const info = context ?? wire;
  if (!info && list(path).length > 0) throw new Error("it is not in a layout that aht knows");
  if (!info) return;
  const began = wire && store.facts.of(log, wire, () => firstTime(log)), updated = mtimeOf(info);
  return {
    id: flat ? entry.name.slice(0, -6) : entry.name,
    folder,
    began: began || updated,
    updated,
    bytes: (context?.size ?? 0) + (wire?.size ?? 0),
    stamp: `${folder} ${stampOf(info)} ${wire ? stampOf(wire) : ""}`,
    path,
    flat,
  };
}

function firstTime(path: string): number {
  const times = lines({ path }).take(5).map((line) => asCount(line.record()?.timestamp));
  return Math.round((times.find(Boolean) ?? 0) * 1000);
}
