import { join } from "node:path";
import { discard, list, lstat, readText, writeJson } from "../base/files.ts";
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
  moves?: Moved[];
  copies?: { uuid: string; from: string; to: string }[];
  /** Copies that became projects without history, each with the id that its marker had. */
  fresh_starts?: { uuid: string; source: string; path: string }[];
  /** Moves that were declined, or whose decline was `cleared`. */
  declines?: { uuid: string; to: string; cleared?: boolean }[];
  tracked?: NewlyTracked[];
  untracked?: Untracked[];
  bound?: Bound[];
  added?: Added[];
  extended?: Extended;
  /** It changed the files of a project. The list is with what it set aside. */
  files?: { folder: string; identity?: string; marker?: string };
  rewritten?: Rewritten[];
  settings?: SettingChange[];
  mcp?: McpChange[];
  /** The key that it removed from the agents' records, and left in aht's own copies. */
  redacted?: RedactedKey;
  /** Why it cannot be rolled back, and what takes it back instead. */
  irreversible?: string;
  /** The rollback that took it back. */
  rolled_back_by?: string;
}

/** A single file of the user's that was made, changed or removed. A sum is a SHA-256. */
export interface Rewritten {
  path: string;
  /** Of what it holds afterwards, unless it was removed. */
  sum?: string;
  /** The copy of what it held before, unless it was made. */
  kept?: { path: string; sum: string };
}

export interface RedactedKey {
  fingerprint: string;
  kind: string;
}

export interface Moved {
  uuid: string;
  from: string;
  to: string;
  sameDirectory?: boolean;
  /** aht moved the folder itself. */
  folder?: boolean;
}

export interface NewlyTracked {
  uuid: string;
  /** The folder had no marker before. */
  marked: boolean;
  /** It had been forgotten before. */
  forgotten: boolean;
}

/** A project that was forgotten or pruned. */
export interface Untracked {
  uuid: string;
  entry: Project;
  /** The folder whose marker was removed. */
  unmarked?: { folder: string; identity?: string };
  /** The new path of a move that had been declined. */
  declined?: string;
  /** Another project was registered at its path too. */
  shared?: boolean;
}

/** A key of `config.json`. A value that is absent stands for the default. */
export interface SettingChange {
  name: string;
  before?: Json;
  after?: Json;
}

/** aht's entry in the file with an agent's MCP servers. A value that is absent stands for no entry. */
export interface McpChange {
  agent: string;
  path: string;
  before?: Record<string, Json>;
  after?: Record<string, Json>;
}

/** A session or a piece of folder state that a restore, an import or a switch put into a store. */
export interface Added extends ItemName {
  /** Milliseconds since 1970. */
  at: number;
  /** It went into something that was there before, and cannot be taken out again. */
  joined?: boolean;
}

/** A session that a switch added turns to, and what takes them out again. */
export interface Extended extends Added {
  /** Each file's earlier size and time, and a hash of the bytes that it ended with. */
  appended: { path: string; size: number; mtime?: number; sum: string }[];
  replaced: { path: string; saved: string }[];
  inserted: { path: string; rows: { table: string; id: string }[] }[];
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

export const IN_THE_TRASH = "The history is in the Trash. If it was backed up, aht restore puts it back.";

/** For operations that state no reason. Those of version 1.1.0 never do. */
const REASONS = new Map([
  ["rollback", "To have that change again, make it again."],
  ["tidy", IN_THE_TRASH],
  ["bind", "It joined history that belongs to one folder, so there is no other to go back to."],
  ["reconcile", "It gave a copy an id of its own, and the one that the copy had is not on record."],
  ["config", "The settings before it could not be read. Their file is kept beside the new one."],
  ["secrets", "aht keeps no copy of a key that it has removed."],
]);

/** Why `aht rollback` cannot take an operation back. Undefined if it can. */
export function whyIrreversible(operation: Omit<Operation, "at">): string | undefined {
  const { moves, copies, fresh_starts, declines, tracked, untracked, bound, added, settings, mcp } = operation;
  const records = [moves, copies, fresh_starts, declines, tracked, untracked, bound, added, settings, mcp];
  const hasRecord = (operation.files ?? operation.extended ?? operation.rewritten) !== undefined ||
    records.some((list) => list?.length);
  if (operation.irreversible !== undefined || hasRecord) return operation.irreversible;
  return REASONS.get(operation.kind) ?? "aht has no record of how things were before it.";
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
  // A plain `aht rollback` never takes back a rollback.
  const irreversible = operation.kind === "rollback" ? REASONS.get("rollback") : whyIrreversible(operation);
  context.onOperation?.({ id: operation.id, irreversible });
}

export function saveOperation(context: Context, operation: Operation): void {
  writeJson(operationFile(context, operation.id), { version: FORMAT, ...operation }, { indent: 2 });
}

export function readOperation(context: Context, id: string): Operation | undefined {
  return parseObject(readText(operationFile(context, id)));
}

export function discardOperation(context: Context, id: string): void {
  discard(operationFile(context, id));
}

function operationFile({ dataFolder }: Context, id: string): string {
  return join(dataFolder, "operations", `${id}.json`);
}

/** Newest first. */
export function readOperations({ dataFolder }: Context): Operation[] {
  const folder = join(dataFolder, "operations");
  return list(folder).filter(({ name }) => name.endsWith(".json"))
    .map(({ name }): Operation => parseObject(readText(join(folder, name)))).filter((operation) => operation?.id)
    .sort((a, b) => b.at - a.at || compareText(b.id, a.id));
}
