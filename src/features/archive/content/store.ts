import { join } from "node:path";
import { attempt, Failure } from "../../../base/errors.ts";
import { discard, list, readAt, readText, writeAtomic } from "../../../base/files.ts";
import { asList, parseObject } from "../../../base/json.ts";
import { fromFrame } from "./frames.ts";
import { isPackName, type Pack, readPack, type Row } from "./packs.ts";

/** A piece of a file: the SHA-256 of its bytes, and their count. */
export type Chunk = [hash: string, size: number];

/** Stored content cannot be read back. */
export class Damaged extends Failure {}

/** Where a chunk is stored. */
export interface Place {
  pack: Pack;
  row: Row;
}

interface Index {
  packs: Pack[];
  /** By the chunk's hash. */
  places: Map<string, Place[]>;
}

/**
 * Content by its hash, compressed, in packs below a folder. It knows nothing of what the content is. Reading needs no
 * lock; whoever adds (writer.ts) or removes (upkeep.ts) must keep other writers out.
 */
export class ContentStore {
  readonly packFolder: string;
  private readonly damageFile: string;
  private loaded?: Index;
  private damagedFrames?: Set<string>;

  /** The packs of `otherFolders` are read too. A store that has any must not be changed. */
  constructor(readonly folder: string, readonly otherFolders: readonly string[] = []) {
    this.packFolder = join(folder, "packs");
    this.damageFile = join(folder, "damaged.json");
  }

  /** A pack that cannot be read at all is left out. */
  get packs(): readonly Pack[] {
    return this.index.packs;
  }

  get damageReason(): string {
    return `part of it is missing or damaged in ${this.folder}`;
  }

  /** Forgets what it knows of the packs, after they have changed. */
  refresh(): void {
    this.loaded = undefined;
  }

  /** The places of a chunk that are not known to be damaged. */
  placesOf(hash: string): Place[] {
    const places = this.index.places.get(hash) ?? [];
    return this.damaged.size === 0 ? places : places.filter((place) => !this.damaged.has(frameName(place)));
  }

  has(hash: string): boolean {
    return this.placesOf(hash).length > 0;
  }

  hasAll(chunks: readonly Chunk[]): boolean {
    return chunks.every(([hash]) => this.has(hash));
  }

  /** A frame as it is stored, or undefined if its pack is gone or the disk fails there. */
  frame({ pack, row: [, offset, length] }: Place): Uint8Array | undefined {
    using file = attempt(() => Deno.openSync(pack.path));
    return file && attempt(() => readAt(file, offset, length));
  }

  /** The bytes that some chunks make up, from a position on. Throws Damaged. */
  *read(chunks: readonly Chunk[], from = 0): Generator<Uint8Array> {
    for (const chunk of chunks) {
      if (from < chunk[1]) yield this.bytesOf(chunk).subarray(Math.max(0, from));
      from -= chunk[1];
    }
  }

  /** A damaged frame counts as absent, so that writers store its content again. */
  markFrame(place: Place, isSound: boolean): void {
    if (isSound) this.damaged.delete(frameName(place));
    else this.damaged.add(frameName(place));
  }

  /** Whether any part of a pack is known to be damaged. */
  isDamaged(pack: Pack): boolean {
    if (!pack.hasTable) return true;
    return this.damaged.size > 0 && pack.rows.some((row) => this.damaged.has(frameName({ pack, row })));
  }

  /** Tells other threads and later runs of the damaged frames in the packs that are still there. */
  saveDamage(): void {
    const names = new Set(this.damaged.size > 0 ? this.packs.map(({ name }) => name) : []);
    const frames = [...this.damaged].filter((frame) => names.has(frame.split(" ")[0]));
    if (frames.length === 0) discard(this.damageFile);
    else writeAtomic(this.damageFile, JSON.stringify({ version: 1, frames }));
  }

  private get index(): Index {
    return this.loaded ??= this.load();
  }

  private get damaged(): Set<string> {
    return this.damagedFrames ??= new Set<string>(asList(parseObject(readText(this.damageFile))?.frames));
  }

  private bytesOf([hash, size]: Chunk, again = true): Uint8Array {
    for (const place of this.placesOf(hash)) {
      const frame = this.frame(place);
      const bytes = frame && fromFrame(frame, size);
      if (bytes) return bytes;
    }
    if (!again) throw new Damaged(this.damageReason);
    // Another process may have moved it to a new pack.
    this.refresh();
    return this.bytesOf([hash, size], false);
  }

  private load(): Index {
    const packs = [this.folder, ...this.otherFolders].flatMap((folder) => packsIn(join(folder, "packs")));
    const places = packs.flatMap((pack) => pack.rows.map((row) => ({ pack, row })));
    return { packs, places: Map.groupBy(places, ({ row }) => row[0]) };
  }
}

function packsIn(folder: string): Pack[] {
  const names = list(folder).map(({ name }) => name).filter(isPackName);
  return names.flatMap((name) => attempt(() => readPack(folder, name)) ?? []);
}

function frameName({ pack, row }: Place): string {
  return `${pack.name} ${row[0]}`;
}
