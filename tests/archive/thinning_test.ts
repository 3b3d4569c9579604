import assert from "node:assert/strict";
import { join } from "node:path";
import { Archive } from "../../src/features/archive/snapshots.ts";
import { bucket } from "../agents/claude/fake.ts";
import { fakeHome, MOVABLE_AGENTS } from "../support/fake_home.ts";
import { claudeFile, keptTexts } from "./support.ts";

const memoryOf = (home, name) => join(bucket(home, home.path("code/a")), "memory", name);

const earlierVersions = (home) =>
  new Archive(home.context()).latestSnapshots().flatMap(({ entries }) => entries).filter(({ state }) =>
    state === "earlier"
  );

/** Backs up after each change, and keeps one snapshot. */
async function thinned(home, ...changes) {
  await home.aht("config", "--set", "backup_keep=1");
  for (const change of changes) {
    await change();
    await home.aht("backup");
  }
  await home.aht("backup", "--prune");
}

Deno.test("memory that was emptied or rewritten outlives thinning, and memory that only grew needs no version", async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "one");
  const texts = ["first\n", "", "second\n", "new top\nsecond\n", "third\n"];
  home.write(memoryOf(home, "other.md"), "untouched\n");
  await thinned(home, ...texts.map((text) => () => home.write(memoryOf(home, "MEMORY.md"), text)));
  assert.deepEqual(earlierVersions(home).map(({ files }) => files.length), [1, 1]);
  assert.match(await home.shows("restore", "code/a"), /earlier version of the memory/);
  await home.aht("restore", "code/a", "--versions", "--apply");
  assert.deepEqual(keptTexts(home), ["first\n", "new top\nsecond\n"]);
  assert.equal(home.read(memoryOf(home, "MEMORY.md")), "third\n");
});

Deno.test("memory that is emptied just as its folder is adopted outlives thinning", async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "one");
  await thinned(home, () => home.write(memoryOf(home, "MEMORY.md"), "first\n"), async () => {
    await home.aht("adopt", "--apply");
    home.write(memoryOf(home, "MEMORY.md"), "");
  });
  await home.aht("restore", "code/a", "--apply");
  assert.deepEqual(keptTexts(home), []);
  await home.aht("restore", "code/a", "--versions", "--apply");
  assert.deepEqual(keptTexts(home), ["first\n"]);
});

Deno.test("side files that a session has lost or overwritten outlive thinning", async () => {
  await using home = fakeHome();
  const id = home.session("claude", "code/a", "one");
  const side = (name) => `.claude/file-history/${id}/${name}`;
  await thinned(
    home,
    () => ["deleted", "overwritten", "renamed"].forEach((name) => home.write(side(name), name)),
    async () => {
      home.remove(side("deleted"));
      home.write(side("overwritten"), "other");
      await home.rename(side("renamed"), side("new name"));
    },
  );
  assert.equal((await home.aht("restore", "code/a")).earlier_versions, 0);
  await home.aht("restore", "code/a", "--versions", "--apply");
  assert.deepEqual([keptTexts(home), home.sessions("claude", "code/a").length], [["deleted", "overwritten"], 1]);
});

for (const agent of MOVABLE_AGENTS) {
  Deno.test(`${agent}: a new turn and a relink leave no earlier version`, async () => {
    await using home = fakeHome();
    const id = home.session(agent, "code/a", "one");
    await thinned(
      home,
      () => home.aht("adopt", "--apply"),
      () => home.carryOn(agent, "code/a", id, "two"),
      () => home.aht("mv", "code/a", "code/a longer name"),
    );
    assert.deepEqual(earlierVersions(home).map(({ files }) => files.map(({ name }) => name)), []);
  });
}

Deno.test("a restore writes out memory that the store has emptied since the backup", async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "one");
  await thinned(home, () => home.write(memoryOf(home, "MEMORY.md"), "first\n"));
  assert.match(await home.shows("restore", "code/a"), /Nothing is missing/);
  home.write(memoryOf(home, "MEMORY.md"), "");
  assert.doesNotMatch(await home.shows("restore", "code/a", "--apply"), /Nothing is missing/);
  assert.deepEqual(keptTexts(home), ["first\n"]);
});

Deno.test("a restore tells the truth about a transcript that was emptied", async () => {
  await using home = fakeHome();
  const id = home.session("claude", "code/a", "otter17");
  await home.aht("adopt", "--apply");
  await home.aht("backup");
  home.write(claudeFile(home, "code/a", id), "");
  await home.aht("backup");
  assert.doesNotMatch(await home.shows("restore", "code/a"), /Nothing is missing/);
  const { per_backend } = await home.aht("restore", "code/a", "--versions", "--apply");
  assert.partialDeepStrictEqual(per_backend.claude, { continued: 1, existing_kept: 0 });
  assert.deepEqual(home.prompts("claude", "code/a"), ["otter17"]);
});
