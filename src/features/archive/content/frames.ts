import { nodeZlib } from "../../../base/builtins.ts";
import { attempt } from "../../../base/errors.ts";
import type { Foreign } from "../../../base/json.ts";
import { asBuffer } from "../../../base/source.ts";

/** Transcripts repeat themselves from far back, so the fastest level with a long memory packs them as well as level 3. */
const LEVEL = 1, WINDOW_LOG = 23, HASH_LOG = 17;
const MAGIC = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd);

export const LARGEST_CHUNK = 8 << 20;

/** Up to this size, setting zstd up is a large part of the work. */
const SMALL = 64 << 10;

let compressSmall: ((bytes: Uint8Array) => Uint8Array | undefined) | undefined;

/** One zstd frame, with a checksum of its content. */
export function toFrame(bytes: Uint8Array): Uint8Array {
  return (bytes.length <= SMALL && (compressSmall ??= keptCompressor() ?? compress)(bytes)) || compress(bytes);
}

function parameters(): Record<number, number> {
  const { constants } = nodeZlib();
  return {
    [constants.ZSTD_c_compressionLevel]: LEVEL,
    [constants.ZSTD_c_windowLog]: WINDOW_LOG,
    [constants.ZSTD_c_hashLog]: HASH_LOG,
    [constants.ZSTD_c_checksumFlag]: 1,
  };
}

export function compress(bytes: Uint8Array): Uint8Array {
  // Room for the usual output, which otherwise comes in small pieces that have to be joined.
  return nodeZlib().zstdCompressSync(bytes, { chunkSize: (bytes.length >> 2) + 1024, params: parameters() });
}

/**
 * Makes frame after frame with one zstd context. node:zlib offers that only through a stream's inner handle, and the
 * portable build runs on any Deno, so there is none unless it gives the very bytes that the public call does.
 */
export function keptCompressor(): typeof compressSmall {
  const { createZstdCompress, constants } = nodeZlib(), room = new Uint8Array(SMALL * 2);
  const stream: Foreign = createZstdCompress({ params: parameters() }).on("error", () => {});
  const kept = (bytes: Uint8Array) => {
    if (stream.destroyed) return undefined;
    stream._handle.writeSync(constants.ZSTD_e_end, bytes, 0, bytes.length, room, 0, room.length);
    const [free, unread] = stream._writeState;
    return stream.destroyed || unread > 0 ? undefined : room.slice(0, room.length - free);
  };
  const samples = [MAGIC, new Uint8Array(SMALL).fill(1, 9).subarray(5), MAGIC];
  return attempt(() => samples.every((bytes) => asBuffer(compress(bytes)).equals(kept(bytes)!))) ? kept : undefined;
}

/** What a frame holds, or undefined when it is damaged. A cut frame is noticed only by its `size`. */
export function fromFrame(frame: Uint8Array, size?: number): Uint8Array | undefined {
  const bytes = attempt(() => nodeZlib().zstdDecompressSync(frame, { chunkSize: (size ?? frame.length * 4) + 64 }));
  return bytes?.length === (size ?? bytes?.length) ? bytes : undefined;
}

/** The content of whatever frames can still be made out among damaged bytes. */
export function* salvageFrames(bytes: Uint8Array): Generator<Uint8Array> {
  const buffer = asBuffer(bytes);
  for (let at = buffer.indexOf(MAGIC); at >= 0; at = buffer.indexOf(MAGIC, at + 1)) {
    const content = fromFrame(bytes.subarray(at, at + LARGEST_CHUNK * 2));
    if (content) yield content;
  }
}
