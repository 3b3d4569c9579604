import { join } from "node:path";
import { list, mtimeOf, readText, stampOf, stat } from "../../../base/files.ts";
import { asMoment, asText, asTime, parseObject } from "../../../base/json.ts";
import { looksAbsolute } from "../../../base/spelling.ts";
import { ancestry } from "../../../base/typed_path.ts";
import type { FolderState, History, Session, Store } from "../../contract/agent.ts";
import { promptHistories } from "../kimi/prompts.ts";
import { readOrReport } from "../../shared/problems.ts";
import { Catalog, type Entries } from "./catalog.ts";
import { bucketName, inHome, isLocal, MAIN_WIRE, PROJECT, STATE } from "./layout.ts";

export interface KimiCodeSession extends Session {
  path: string;
  /** The name of its bucket. */
  key: string;
  /** The folder that the bucket stands for: for a subfolder or a worktree, the repository's main checkout. */
  root: string;
}

export interface KimiCodeFolder extends FolderState {
  entries?: Entries;
}

export type KimiCodeHistory = History<KimiCodeSession, KimiCodeFolder>;

const STATE_VERSION = 2;

export function history(store: Store): KimiCodeHistory {
  const problems: string[] = [], sessions: KimiCodeSession[] = [];
  const entries = readOrReport(problems, inHome(store), () => new Catalog(store).entries) ?? {};
  for (const { name: key, isDirectory } of list(store.root)) {
    if (!isDirectory || key.startsWith(".")) continue;
    const bucket = join(store.root, key);
    if (!/^w[dm]_/.test(key)) problems.push(`${bucket} is not in a layout that aht knows.`);
    else {
      for (const { name } of readOrReport(problems, bucket, () => list(bucket)) ?? []) {
        const session = readOrReport(
          problems,
          join(bucket, name),
          () => sessionAt(store, key, name, entries[key]?.root),
        );
        if (session) sessions.push(session);
      }
    }
  }
  const projects = Map.groupBy(Object.entries(entries), ([, entry]) => asText(entry?.root));
  const folders = [...projects].filter(([folder]) => looksAbsolute(folder))
    .map(([folder, own]) => ({ kind: PROJECT, folder, minor: true, entries: Object.fromEntries(own) }));
  const prompts = promptHistories(store, [...sessions, ...folders].map(({ folder }) => folder));
  return { sessions, folders: [...folders, ...prompts], problems };
}

function sessionAt(store: Store, key: string, id: string, listedRoot: unknown): KimiCodeSession | undefined {
  const path = join(store.root, key, id), file = join(path, STATE);
  const info = stat(file), wire = stat(join(path, MAIN_WIRE));
  if (!info && wire) throw new Error(`it has no ${STATE}`);
  if (!info) return;
  const { cwd, own, local, began, updated } = store.facts.of(file, info, () => factsOf(file));
  const root = asText(listedRoot) || ([...ancestry(cwd)].find((folder) => bucketName(folder) === key) ?? cwd);
  return {
    id,
    folder: local ? own || root : "",
    began: began || mtimeOf(info),
    updated: Math.max(updated, mtimeOf(wire ?? info)),
    bytes: wire?.size ?? 0,
    stamp: `${key} ${stampOf(info)} ${wire ? stampOf(wire) : ""}`,
    path,
    key,
    root,
  };
}

function factsOf(file: string): { cwd: string; own: string; local: boolean; began: number; updated: number } {
  const state = parseObject(readText(file));
  if (!state || state.version > STATE_VERSION) throw new Error(`its ${STATE} is not in a format that aht knows`);
  const [began, updated] = [state.createdAt, state.updatedAt].map((time) => asTime(time) ?? asMoment(time));
  const cwd = asText(state.cwd ?? state.workDir);
  return { cwd, own: asText(state.environmentCwd), local: isLocal(state), began, updated };
}
