import { join } from "node:path";
import { list, lstat, readText, writeAtomic } from "../base/files.ts";
import { type Json, parseObject } from "../base/json.ts";
import { compareText } from "../base/text.ts";
import { localStamp } from "../base/time.ts";
import type { ItemName } from "./claims.ts";
import type { Context } from "./context.ts";
import type { Project } from "./registry.ts";

const FORMAT = 1;

/** Something that aht changed, as `aht operations` lists it. */
export interface Operation {
  id: string;
  /** Milliseconds since 1970. */
  at: number;
  /** The command that made it. */
  kind: string;
  title: string;
  /** `folder` is set where aht moved the folder itself. */
  moves?: { uuid: string; from: string; to: string; sameDirectory?: boolean; folder?: boolean }[];
  copies?: { uuid: string; from: string; to: string }[];
  bound?: Bound[];
  added?: Added[];
  /** It changed the files of a project. The list is with what it set aside. */
  files?: { folder: string; identity?: string; marker?: string };
  settings?: SettingChange[];
  /** Why it cannot be rolled back, and what takes it back instead. */
  irreversible?: string;
  /** The rollback that took it back. */
  rolled_back_by?: string;
}

/** A key of `config.json`. A value that is absent stands for the default. */
export interface SettingChange {
  name: string;
  before?: Json;
  after?: Json;
}

/** A session or a piece of folder state that a restore or an import put into a store. */
export interface Added extends ItemName {
  /** Milliseconds since 1970. */
  at: number;
  /** It went into something that was there before, and cannot be taken out again. */
  joined?: boolean;
}

/** History that the user attached to a folder. */
export interface Bound {
  from: string;
  to: string;
  /** Where each was before. `joined` marks folder state that was merged with what the folder had. */
  items: (ItemName & { joined?: boolean })[];
  /** Only some of the folder's sessions were chosen, so this says nothing about the rest of its history. */
  partial?: boolean;
  /** A tracked project that was missing, and whose marker the folder got: its id, and its entry until then. */
  revived?: { uuid: string; entry: Project };
}

export function newOperationId({ dataFolder, now }: Context): string {
  const stamp = localStamp(now());
  for (let n = 1;; n++) {
    const id = n === 1 ? stamp : `${stamp}-${n}`;
    if (
      ![`operations/${id}.json`, `journal/${id}.jsonl`, `saved/${id}`].some((name) => lstat(join(dataFolder, name)))
    ) return id;
  }
}

/** Adds an operation to the list and to the log. */
export function recordOperation(context: Context, operation: Omit<Operation, "at">): void {
  saveOperation(context, { ...operation, at: context.now() });
  context.log.write("info", `${operation.title} (operation ${operation.id})`);
  context.onOperation?.(operation);
}

export function saveOperation({ dataFolder }: Context, operation: Operation): void {
  const text = JSON.stringify({ version: FORMAT, ...operation }, null, 2);
  writeAtomic(join(dataFolder, "operations", `${operation.id}.json`), `${text}\n`);
}

/** Newest first. */
export function readOperations({ dataFolder }: Context): Operation[] {
  const folder = join(dataFolder, "operations");
  return list(folder).filter(({ name }) => name.endsWith(".json"))
    .map(({ name }): Operation => parseObject(readText(join(folder, name)))).filter((operation) => operation?.id)
    .sort((a, b) => b.at - a.at || compareText(b.id, a.id));
}
