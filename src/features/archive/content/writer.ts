import { digest } from "../../../base/builtins.ts";
import { messageOf } from "../../../base/errors.ts";
import { LARGEST_CHUNK, toFrame } from "./frames.ts";
import { PackWriter } from "./packs.ts";
import type { Chunk, ContentStore } from "./store.ts";

const SMALLEST = 4 << 20;
const USUAL_EXCESS = 1 << 19;
const STEP = 1 << 18;

/** The first `size` bytes of a file, or bytes in memory. */
export interface Input {
  path?: string;
  bytes?: Uint8Array;
  size: number;
  /** The chunks of an earlier version. As far as they still fit they are used again, so growth costs only itself. */
  earlier?: readonly Chunk[];
}

/** The input cannot be read. The store is sound, and other inputs can follow. */
export class Unreadable extends Error {}

/** Adds content to a store. */
export class ContentWriter implements Disposable {
  private readonly packs: PackWriter;
  private readonly added = new Set<string>();
  private buffer?: Uint8Array;

  constructor(private readonly store: ContentStore) {
    this.packs = new PackWriter(store.packFolder);
  }

  /** Compressed bytes written so far. */
  get written(): number {
    return this.packs.written;
  }

  /** Stores what the store lacks of an input, and gives its chunks. `onBytes` hears of each. */
  add({ path, bytes, size, earlier = [] }: Input, onBytes?: (count: number) => void): Chunk[] {
    using file = bytes ? undefined : reading(() => Deno.openSync(path!));
    const chunks: Chunk[] = [];
    const buffer = file && (this.buffer ??= new Uint8Array(LARGEST_CHUNK));
    let position = 0;
    let held = 0;
    const ahead = (wanted: number): Uint8Array => {
      const length = Math.min(wanted, size - position);
      if (!buffer) return bytes!.subarray(position, position + length);
      while (held < length) {
        const count = reading(() => file.readSync(buffer.subarray(held, length)));
        if (!count) throw new Unreadable(`${path} became shorter while it was read`);
        held += count;
      }
      return buffer.subarray(0, length);
    };
    const take = (piece: Uint8Array, hash: string): void => {
      this.put(piece, hash);
      chunks.push([hash, piece.length]);
      position += piece.length;
      buffer?.copyWithin(0, piece.length, held);
      held -= piece.length;
      onBytes?.(piece.length);
    };
    for (const [hash, length] of earlier) {
      const piece = ahead(Math.min(length, LARGEST_CHUNK));
      if (digest("sha256", piece) !== hash) break;
      take(piece, hash);
    }
    while (position < size) {
      const piece = nextChunk(ahead);
      take(piece, digest("sha256", piece));
    }
    return chunks;
  }

  /** Stores one chunk unless the store has it. */
  put(bytes: Uint8Array, hash: string): void {
    if (this.added.has(hash) || this.store.has(hash)) return;
    this.packs.add(hash, toFrame(bytes));
    this.added.add(hash);
  }

  /** Once this is done, all that was added survives a crash and can be read. */
  async finish(): Promise<void> {
    await this.packs.finish();
    if (this.added.size > 0) this.store.refresh();
  }

  [Symbol.dispose](): void {
    this.packs[Symbol.dispose]();
  }
}

function reading<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new Unreadable(messageOf(error));
  }
}

/** A chunk ends after a line that its own bytes single out, so that an edit further up shifts few of the cuts. */
function nextChunk(ahead: (wanted: number) => Uint8Array): Uint8Array {
  for (let wanted = SMALLEST + STEP, start = -1;; wanted += STEP) {
    const bytes = ahead(wanted);
    if (bytes.length < wanted) return bytes;
    for (let end = wanted - STEP; (end = bytes.indexOf(10, end) + 1) > 0; start = end) {
      if (start >= 0 && lineHash(bytes, start, end) % USUAL_EXCESS < end - start) return bytes.subarray(0, end);
    }
    if (wanted >= LARGEST_CHUNK) return start < 0 ? bytes : bytes.subarray(0, start);
  }
}

/** FNV-1a of a line's length and a sample of its bytes. */
function lineHash(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 ^ (end - start);
  for (let at = start, stride = ((end - start) >> 5) + 1; at < end; at += stride) {
    hash = Math.imul(hash ^ bytes[at], 0x01000193);
  }
  return hash >>> 8;
}
