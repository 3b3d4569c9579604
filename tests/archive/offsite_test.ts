import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { filesBelow } from "../../src/base/files.ts";
import { remoteTest } from "../handover/support.ts";
import { ARCHIVE, ballast, claudeFile, flip, flipChunk, stored, wipe } from "./support.ts";

const LOSSES = {
  "a chunk": (home) => flipChunk(home, '"assistant"'),
  "every pack": (home) => home.remove(join(ARCHIVE, "packs")),
  "every snapshot": (home) =>
    [...stored(home, "snapshots"), ...stored(home, "spares")].forEach((name) => flip(home, name, 60)),
};
for (const [name, lose] of Object.entries(LOSSES)) {
  remoteTest(`a backup heals ${name} from the off-site copy when the store cannot`, async ({ home }) => {
    const id = home.session("claude", "code/a", "one");
    await home.aht("config", "--set", "offsite_backup=box");
    await home.aht("backup", "--offsite");
    home.remove(claudeFile(home, "code/a", id));
    lose(home);
    const { beyond_healing, notes } = await home.aht("backup");
    assert.deepEqual([beyond_healing, notes], [null, ["Fetched damaged parts of the backups from box."]]);
    assert.equal((await home.aht("backup", "--verify")).ok, true);
    wipe(home);
    await home.aht("restore", "code/a", "--apply");
    assert.deepEqual(home.prompts("claude", "code/a"), ["one"]);
  });
}

remoteTest("a damaged pack is healed before it is sent, and never sent as it was", async ({ home, far }) => {
  ballast(home);
  const id = home.session("claude", "code/a", "one");
  await home.aht("config", "--set", "offsite_backup=box");
  await home.aht("backup");
  flipChunk(home, id);
  const { offsite: { damaged } } = await home.aht("backup", "--auto", "--offsite");
  assert.equal(damaged.length, 1);
  assert.ok(!filesBelow(far.path(".aht-offsite")).some((name) => basename(name) === basename(damaged[0])));
  home.remove(".aht/backups");
  assert.deepEqual((await home.aht("backup", "--fetch-offsite")).damaged, []);
  assert.deepEqual(await home.aht("backup", "--verify").then(({ ok, sessions }) => [ok, sessions]), [true, 2]);
});

remoteTest("a restore that meets damage heals it from the off-site copy", async ({ home }) => {
  const id = home.session("claude", "code/a", "one");
  await home.aht("config", "--set", "offsite_backup=box");
  await home.aht("backup", "--offsite");
  home.remove(claudeFile(home, "code/a", id));
  flipChunk(home, '"assistant"');
  assert.partialDeepStrictEqual(await home.aht("restore", "code/a", "--apply"), { added: 1, failed: 0 });
  assert.deepEqual(home.prompts("claude", "code/a"), ["one"]);
});
