import assert from "node:assert/strict";
import { basename, dirname, join } from "node:path";
import { DAY, HOUR } from "../../src/base/time.ts";
import { backupIsDue } from "../../src/features/archive/auto.ts";
import { backup } from "../../src/features/archive/backup.ts";
import { fakeHome } from "../support/fake_home.ts";
import { ARCHIVE, ballast, claudeFile, DAMAGE, flip, flipChunk, later, noise, stored, wipe } from "./support.ts";

async function backedUp(home) {
  const id = home.session("claude", "code/a", "one");
  home.remove(".claude/history.jsonl");
  await home.aht("backup");
  return id;
}

async function restored(home) {
  wipe(home);
  const { code } = await home.run(["restore", "code/a", "--apply"]);
  return [code, home.prompts("claude", "code/a")];
}

for (const [name, damage] of Object.entries(DAMAGE)) {
  Deno.test(`a backup notices ${name} unasked, and heals it from the store`, async () => {
    await using home = fakeHome();
    await backedUp(home);
    damage(home);
    assert.equal((await home.aht("backup")).beyond_healing, null);
    assert.equal((await home.aht("backup", "--verify")).ok, true);
    assert.deepEqual([stored(home, "damaged"), await restored(home)], [[], [0, ["one"]]]);
  });
}

for (const name of Object.keys(DAMAGE).filter((name) => /snapshot|table/.test(name))) {
  Deno.test(`${name} costs nothing, even when the store has nothing left`, async () => {
    await using home = fakeHome();
    await backedUp(home);
    DAMAGE[name](home);
    assert.deepEqual(await restored(home), [0, ["one"]]);
    wipe(home);
    await home.aht("backup");
    assert.deepEqual([(await home.aht("backup", "--verify")).ok, await restored(home)], [true, [0, ["one"]]]);
  });
}

Deno.test("a new version does not build on a damaged chunk, nor on a damaged side file", async () => {
  await using home = fakeHome();
  ballast(home);
  const id = await backedUp(home);
  home.write(`.claude/file-history/${id}/v1`, "before the edit");
  await home.aht("backup");
  for (const text of [id, "before the edit"]) flipChunk(home, text);
  assert.equal((await home.aht("backup")).damaged_files, 0, "a backup right after another reads nothing back");
  home.carryOn("claude", "code/a", id, "two");
  assert.equal((await home.aht("backup")).damaged_files, 2);
  assert.deepEqual(await restored(home), [0, ["one", "two"]]);
  assert.equal(home.read(`.claude/file-history/${id}/v1`), "before the edit");
});

const SCHEDULES = {
  "every six hours": Array.from({ length: 24 }, (_, i) => (i + 1) * 6 * HOUR),
  "at odd times": [HOUR, 2 * HOUR, 5 * DAY, 5.1 * DAY, 6.5 * DAY],
  "once, after a month": [30 * DAY],
  "after the clock has gone back": [-400 * DAY],
};
for (const [name, times] of Object.entries(SCHEDULES)) {
  Deno.test(`backups ${name} read every pack within a week`, async () => {
    await using home = fakeHome();
    ballast(home);
    await home.aht("backup");
    for (let i = 0; i < 11; i++) {
      home.session("claude", `code/${i}`, noise(100));
      await home.aht("backup");
    }
    const packs = stored(home, "packs");
    for (const pack of packs) flip(home, pack, 40);
    const found = [];
    for (const time of times) found.push((await backup(later(home, time))).damaged_files);
    assert.equal(found.reduce((sum, count) => sum + count), packs.length);
    if (times.length > 1) assert.ok(found[0] < packs.length / 2, `the first backup read ${found[0]} packs`);
  });
}

Deno.test("status and doctor name what is beyond healing, until it is forgotten", async () => {
  await using home = fakeHome();
  const id = await backedUp(home);
  home.remove(claudeFile(home, "code/a", id));
  flipChunk(home, id);
  const { code, out } = await home.run(["backup", "--json"]);
  assert.deepEqual([code, JSON.parse(out).beyond_healing.items.map(({ session }) => session)], [1, [id]]);
  const named = RegExp(`beyond healing: the claude session ${id}`);
  assert.match(await home.shows("backup"), named);
  assert.match(await home.shows("status"), named);
  assert.match((await home.run(["doctor"], { terminal: true })).out, named);
  await home.aht("backup", "--forget", id, "--apply");
  assert.equal((await home.aht("status")).backups.beyond_healing, null);
});

Deno.test("a snapshot that is lost with its spare is named, and its content is not freed", async () => {
  await using home = fakeHome();
  await backedUp(home);
  wipe(home);
  const [name] = stored(home, "snapshots");
  for (const folder of ["snapshots", "spares"]) flip(home, join(dirname(dirname(name)), folder, basename(name)), 60);
  assert.equal((await home.run(["backup"])).code, 1);
  await home.aht("backup", "--prune");
  assert.match(await home.shows("status"), /beyond healing: 1 snapshot/);
  assert.equal(stored(home, "packs").length, 1);
});

Deno.test("a damaged spare is written again, and damage that a check has found makes a backup due", async () => {
  await using home = fakeHome();
  const id = await backedUp(home);
  flip(home, stored(home, "spares")[0], 60);
  await home.aht("backup");
  assert.deepEqual(home.snapshot(join(ARCHIVE, "spares")), home.snapshot(join(ARCHIVE, "snapshots")));
  flipChunk(home, id);
  assert.equal(backupIsDue(home.context()), false);
  await home.run(["backup", "--verify"]);
  assert.equal(backupIsDue(home.context()), true);
});

Deno.test("a restore gives back the turns around a damaged chunk, and a session without its damaged side file", async () => {
  await using home = fakeHome();
  const id = await backedUp(home);
  for (const prompt of ["lost", "three"]) {
    home.carryOn("claude", "code/a", id, prompt);
    home.write(`.claude/file-history/${id}/${prompt}`, `side file ${prompt}`);
    await home.aht("backup");
  }
  for (const text of ['"content":"lost"', "side file lost"]) flipChunk(home, text);
  assert.deepEqual(await restored(home), [1, ["one", "three"]]);
  assert.equal(home.read(`.claude/file-history/${id}/three`), "side file three");
  await home.run(["restore", "code/a", "--apply"]);
  assert.equal(home.sessions("claude", "code/a").length, 1);
});

Deno.test("a restore takes an older snapshot's version of a file that is damaged throughout", async () => {
  await using home = fakeHome();
  const id = await backedUp(home);
  home.write(claudeFile(home, "code/a", id), `{"type":"rewritten"}\n${home.read(claudeFile(home, "code/a", id))}`);
  await home.aht("backup");
  flipChunk(home, "rewritten");
  assert.deepEqual(await restored(home), [1, ["one"]]);
});

const BROKEN_STATE = {
  "no registry": (home) => ["registry.json", "registry.json.bak"].forEach((name) => home.remove(`.aht/${name}`)),
  "a damaged registry": (home) =>
    ["registry.json", "registry.json.bak"].forEach((name) => home.write(`.aht/${name}`, "{")),
  "a registry of a later format": (home) => home.write(".aht/registry.json", { version: 99, projects: {} }),
  "damaged claims": (home) => home.write(".aht/claims.json", "{"),
  "a damaged summary": (home) => home.write(join(ARCHIVE, "summary.json"), { beyond_healing: { itemr: [] } }),
};
for (const [name, damage] of Object.entries(BROKEN_STATE)) {
  Deno.test(`a backup goes on with ${name}`, async () => {
    await using home = fakeHome();
    const id = home.session("claude", "code/a", "one");
    await home.aht("adopt", "--apply");
    await home.aht("backup");
    home.carryOn("claude", "code/a", id, "two");
    damage(home);
    assert.equal((await home.aht("backup")).vanished, null);
    assert.deepEqual(await restored(home), [0, ["one", "two"]]);
  });
}

Deno.test("damage to what only a covered snapshot needs costs that snapshot, and nothing else", async () => {
  await using home = fakeHome();
  const id = await backedUp(home);
  const [older] = stored(home, "packs");
  home.write(claudeFile(home, "code/a", id), `{"type":"rewritten"}\n${home.read(claudeFile(home, "code/a", id))}`);
  await home.aht("backup");
  home.remove(older);
  assert.equal((await home.run(["backup", "--verify"])).code, 1);
  assert.partialDeepStrictEqual(await home.aht("backup"), { pruned: 1, beyond_healing: null });
  assert.deepEqual([(await home.aht("backup", "--verify")).ok, await restored(home)], [true, [0, ["one"]]]);
});

Deno.test("a snapshot that is gone with its spare is reported, and its content is not freed", async () => {
  await using home = fakeHome();
  const id = await backedUp(home);
  home.remove(claudeFile(home, "code/a", id));
  for (const folder of ["snapshots", "spares"]) home.remove(join(ARCHIVE, folder));
  const packs = stored(home, "packs");
  assert.equal((await home.run(["backup", "--verify"])).code, 1);
  assert.match((await home.run(["restore", "--all"])).err, /1 snapshot is damaged or missing/);
  assert.equal((await home.run(["backup"])).code, 1);
  await home.aht("backup", "--prune");
  assert.deepEqual(stored(home, "packs"), packs);
  assert.match(await home.shows("status"), /beyond healing: 1 snapshot/);

  home.remove(join(ARCHIVE, "damaged"));
  assert.equal((await home.aht("backup")).beyond_healing, null);
});
