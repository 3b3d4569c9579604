import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { randomBytes } from "node:crypto";
import { compress, fromFrame, keptCompressor, toFrame } from "../../src/features/archive/content/frames.ts";

Deno.test("one zstd context serves all small chunks, and makes the frames that a new one would", () => {
  assert.ok(keptCompressor(), "this Deno's node:zlib has changed inside");
  const inputs = [0, 1, 700, 65_535, 65_536, 65_537, 3]
    .flatMap((size) => [randomBytes(size + 3).subarray(3), Buffer.alloc(size, "a line\n")]);
  for (const [i, frame] of inputs.map(toFrame).entries()) {
    // The public call adds an empty frame when its output outgrows the first buffer.
    assert.ok(Buffer.from(frame).equals(compress(inputs[i]).subarray(0, frame.length)), `${inputs[i].length} bytes`);
    assert.ok(inputs[i].equals(fromFrame(frame, inputs[i].length)));
  }
});
