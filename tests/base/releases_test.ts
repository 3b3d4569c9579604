import assert from "node:assert/strict";
import { compareReleases } from "../../src/base/releases.ts";

Deno.test("releases are ordered by their numbers", () => {
  assert.deepEqual(["1.10.0", "2.0.0", "1.9.10", "1.9.9"].sort(compareReleases), [
    "1.9.9",
    "1.9.10",
    "1.10.0",
    "2.0.0",
  ]);
  assert.equal(compareReleases("1.2.3", "1.2.3"), 0);
});
