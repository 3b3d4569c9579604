import { nodeZlib } from "../../../base/builtins.ts";
import { attempt } from "../../../base/errors.ts";
import { asBuffer } from "../../../base/source.ts";

/** Transcripts repeat themselves from far back, so the fastest level with a long memory packs them as well as level 3. */
const LEVEL = 1, WINDOW_LOG = 23, HASH_LOG = 17;
const MAGIC = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd);

export const LARGEST_CHUNK = 8 << 20;
/** A buffer of this size has its memory to itself. */
const UNSHARED = 64 << 10;

/** One zstd frame, with a checksum of its content. */
export function toFrame(bytes: Uint8Array): Uint8Array {
  const { zstdCompressSync, constants } = nodeZlib();
  return zstdCompressSync(bytes, {
    // Room for the usual output, which otherwise comes in small pieces that have to be joined.
    chunkSize: (bytes.length >> 2) + 1024,
    params: {
      [constants.ZSTD_c_compressionLevel]: LEVEL,
      [constants.ZSTD_c_windowLog]: WINDOW_LOG,
      [constants.ZSTD_c_hashLog]: HASH_LOG,
      [constants.ZSTD_c_checksumFlag]: 1,
    },
  });
}

/** What a frame holds, or undefined when it is damaged. A cut frame is noticed only by its `size`. */
export function fromFrame(frame: Uint8Array, size?: number): Uint8Array | undefined {
  const chunkSize = (size ?? Math.min(frame.length * 16, LARGEST_CHUNK)) + 64;
  const bytes = attempt(() => nodeZlib().zstdDecompressSync(frame, { chunkSize }));
  return bytes?.length === (size ?? bytes?.length) ? bytes : undefined;
}

/**
 * Frees what `fromFrame` gave, which must not be used again. The memory then serves the next chunk. Left to the
 * collector, each chunk would fault in fresh pages, and hundreds of MB of them would gather.
 */
export function free(bytes: Uint8Array): void {
  if (bytes.length > UNSHARED) (bytes.buffer as ArrayBuffer).transfer(0);
}

/** The content of whatever frames can still be made out among damaged bytes. */
export function* salvageFrames(bytes: Uint8Array): Generator<Uint8Array> {
  const buffer = asBuffer(bytes);
  for (let at = buffer.indexOf(MAGIC); at >= 0; at = buffer.indexOf(MAGIC, at + 1)) {
    const content = fromFrame(bytes.subarray(at, at + LARGEST_CHUNK * 2));
    if (content) yield content;
  }
}
