import { Decompress } from "fzstd";
import { nodeCrypto } from "./builtins.ts";
import { Failure, messageOf } from "./errors.ts";
import { readAt } from "./files.ts";

/** Bytes to read: a file, bytes in memory, or a stream. */
export interface Source {
  path?: string;
  bytes?: Uint8Array;
  /** The stored bytes from a position on, for a source that is neither. It can be read, but no step can name it. */
  stream?: (from: number) => Iterable<Uint8Array>;
  /** Stop after this many bytes. For a compressed source that is a count of unpacked bytes. */
  limit?: number;
  /** The bytes are zstd frames, and readers see what they unpack to. */
  zstd?: boolean;
}

const FIRST_READ = 16 << 10, LARGEST_READ = 1 << 20;
/** Pieces up to this size, and strings made of them, reuse memory. Larger ones each get fresh pages from the system. */
export const SMALL_READ = 96 << 10;

let passing: Uint8Array | undefined;

/** A view of the same memory with Buffer's methods. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The source's bytes from a position on, in pieces that start small, so that reading a head stays cheap. */
export function* chunks(source: Source, from = 0, largest = LARGEST_READ): Generator<Uint8Array> {
  const limit = source.limit ?? Infinity;
  if (!source.zstd) return yield* stored(source, from, limit, largest);
  let position = 0;
  for (const piece of unpacked(source)) {
    const part = piece.subarray(Math.max(0, from - position), limit - position);
    if (part.length > 0) yield part;
    if ((position += piece.length) >= limit) return;
  }
}

/** Like `chunks`, but a piece is valid only until the next is taken from any source. That spares fresh memory. */
export function* passingChunks(source: Source, from = 0): Generator<Uint8Array> {
  if (source.zstd || source.bytes || source.stream) return yield* chunks(source, from, SMALL_READ);
  const { path, limit = Infinity } = source;
  using file = Deno.openSync(path!);
  file.seekSync(from, Deno.SeekMode.Start);
  passing ??= new Uint8Array(SMALL_READ);
  for (let count; from < limit && (count = file.readSync(passing.subarray(0, limit - from))); from += count) {
    yield passing.subarray(0, count);
  }
}

/** All of a source that is known to be small. */
export function bytesOf(source: Source): Buffer {
  return Buffer.concat([...chunks(source)]);
}

/** The SHA-256 of its bytes, in hex. */
export function sumOf(source: Source): string {
  const hash = nodeCrypto().createHash("sha256");
  for (const piece of chunks(source)) hash.update(piece);
  return hash.digest("hex");
}

export function isDatabase(source: Source): boolean {
  return bytesOf({ ...source, limit: 16 }).toString() === "SQLite format 3\0";
}

/** All of a small source as text, without its byte order mark. */
export function textOf(source: Source): string {
  return new TextDecoder().decode(bytesOf(source));
}

/** A source's bytes between two positions as they are stored, so still compressed if it is. */
export function* stored(
  { path, bytes, stream }: Source,
  from: number,
  limit: number,
  largest = LARGEST_READ,
): Generator<Uint8Array> {
  if (stream) {
    for (const piece of from < limit ? stream(from) : []) {
      yield piece.subarray(0, Math.min(piece.length, limit - from));
      if ((from += piece.length) >= limit) return;
    }
    return;
  }
  using file = bytes ? undefined : Deno.openSync(path!);
  for (let size = FIRST_READ; from < limit; size = Math.min(size * 4, largest)) {
    const length = Math.min(size, limit - from);
    const piece = file ? readAt(file, from, length) : bytes!.subarray(from, from + length);
    if (piece.length > 0) yield piece;
    if (piece.length < length) return;
    from += length;
  }
}

// node:zlib cannot stream without promises, stops after the first frame, and accepts a cut file without an error.
function* unpacked(source: Source): Generator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const decoder = new Decompress((piece) => ready.push(piece));
  const push = (bytes: Uint8Array, last = false) => {
    try {
      decoder.push(bytes, last);
    } catch (error) {
      throw new Failure(`${source.path ?? "A compressed file"} is damaged: ${messageOf(error)}`);
    }
  };
  for (const piece of stored(source, 0, Infinity)) {
    // Small bites, because one compressed byte can stand for thousands.
    for (let at = 0; at < piece.length; at += FIRST_READ) {
      push(piece.subarray(at, at + FIRST_READ));
      yield* ready.splice(0);
    }
  }
  push(new Uint8Array(), true);
  yield* ready;
}

export function sourceAt(path: string): Source {
  return { path, zstd: path.endsWith(".zst") };
}
