import type { PackedFile, PackedFolder, PackedSession } from "../../agents/contract/bundle.ts";
import { BadInput } from "../../base/errors.ts";
import type { Spelling } from "../../base/spelling.ts";
import type { Chunk, ContentStore } from "./content/store.ts";

export type Packed = PackedSession | PackedFolder;

/** A packed file without the place of its bytes. */
export type FileFacts = Omit<PackedFile, "path" | "bytes" | "stream" | "scratch">;

export interface StoredFile extends FileFacts {
  chunks: readonly Chunk[];
}

/** One version of a session, or of a piece of folder state. */
export interface Entry {
  agent: string;
  /** The root of the store that it was in. */
  store: string;
  /** The project's folder as the item records it. */
  root: string;
  /** When this version was archived, in milliseconds since 1970. */
  at: number;
  item: Omit<PackedSession, "files"> | Omit<PackedFolder, "files">;
  files: StoredFile[];
  /**
   * Absent while it is in the store. `gone`: it has left the store. `moved`: it is now another project's. `earlier`: the
   * store has a later version, which lacks some of this one's turns or text.
   */
  state?: "gone" | "moved" | "earlier";
  /** Of an `earlier` session: the later version has all its turns, and `files` are only the side files that it lacks. */
  sideFiles?: true;
}

export function factsOf({ name, role, size, mtime, mode, stamp, limit, zstd }: FileFacts): FileFacts {
  return { name, role, size, mtime, mode, stamp, limit, zstd };
}

export function sessionIdOf({ item }: Pick<Entry, "item">): string | undefined {
  return "id" in item ? item.id : undefined;
}

/** Equal for all versions of one item. Folder state is known by its folder, so that depends on where the project is. */
export function itemKey(entry: Pick<Entry, "agent" | "item" | "root">, spelling: Spelling, root = entry.root): string {
  const { agent, item } = entry;
  return "id" in item ? `${agent}\0${item.id}` : `${agent}\0${item.kind}\0${folderUnder(entry, root, spelling)}`;
}

/** The item's folder when its project is at `root`. */
export function folderUnder(entry: Pick<Entry, "item" | "root">, root: string, spelling: Spelling): string {
  const { folder } = entry.item;
  if (root === entry.root) return folder;
  return spelling.contains(entry.root, folder) ? spelling.rebase(folder, entry.root, root) : root;
}

/** Equal for two entries that record the very same thing. */
export function fingerprint({ agent, store, root, item, files }: Entry): string {
  return JSON.stringify([agent, store, root, item, files.map(({ name, stamp, chunks }) => [name, stamp, chunks])]);
}

export function hashesOf(entries: readonly Entry[]): string[] {
  return entries.flatMap(({ files }) => files.flatMap(({ chunks }) => chunks.map(([hash]) => hash)));
}

export function isWhole(content: ContentStore, { files }: Entry): boolean {
  return files.every(({ chunks }) => content.hasAll(chunks));
}

/** An entry as its driver packed it, with files that stream from the archive. */
export function openEntry(content: ContentStore, { item, files }: Entry): Packed {
  return {
    ...item,
    files: files.map(({ chunks, ...facts }) => ({ ...facts, stream: (from: number) => content.read(chunks, from) })),
  };
}

/** The items of the one session whose id is, or starts with, what was typed. Throws BadInput otherwise. */
export function sessionNamed<T extends { entry: Entry }>(
  items: readonly T[],
  typed: string,
  ifAbsent: string[] = [],
): T[] {
  const fitting = items.filter(({ entry }) => typed !== "" && sessionIdOf(entry)?.startsWith(typed));
  const exact = fitting.filter(({ entry }) => sessionIdOf(entry) === typed);
  const found = exact.length > 0 ? exact : fitting;
  const ids = [...new Set(found.map(({ entry }) => sessionIdOf(entry)))];
  if (ids.length === 0) throw new BadInput([`The backups hold no session ${typed}.`, ...ifAbsent].join("\n"));
  if (ids.length > 1) throw new BadInput(`${typed} could be ${ids.slice(0, 3).join(" or ")}. Give more of the id.`);
  return found;
}
