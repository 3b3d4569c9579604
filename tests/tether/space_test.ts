import assert from "node:assert/strict";
import { nodeFs } from "../../src/base/builtins.ts";
import { filesBelow } from "../../src/base/files.ts";
import { fakeHome } from "../support/fake_home.ts";

const MB = 1 << 20;

/** What a command shows while every disk claims to have this many bytes free. */
async function withFree(bavail, home, ...args) {
  const fs = nodeFs(), { statfsSync } = fs;
  using stack = new DisposableStack();
  stack.defer(() => fs.statfsSync = statfsSync);
  fs.statfsSync = () => ({ bavail, bsize: 1 });
  return await home.shows(...args);
}

Deno.test("a large transcript is not rewritten without room for it, and follows once there is", async () => {
  await using home = fakeHome();
  home.session("pi", "code/paper", "one");
  const [name] = filesBelow(home.path(".pi")).filter((name) => name.endsWith(".jsonl"));
  home.append(`.pi/${name}`, { type: "custom", data: "x".repeat(5 * MB) });
  const before = home.snapshot(".pi");
  assert.match(await withFree(20 * MB, home, "mv", "code/paper", "code/thesis"), /needs 2[12][.\d]* MB free and has 2/);
  assert.deepEqual(home.snapshot(".pi"), before);
  await withFree(22 * MB, home, "reconcile", "--apply");
  assert.deepEqual(home.prompts("pi", "code/thesis"), ["one"]);
});
