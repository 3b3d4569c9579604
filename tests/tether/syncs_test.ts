import assert from "node:assert/strict";
import { syncFile, syncFileInBackground } from "../../src/base/files.ts";
import { fakeHome } from "../support/fake_home.ts";

/** How often the relink of one moved project waits for the disk, apart from SQLite's own commits. */
async function syncsOfMove(sessions) {
  await using home = fakeHome();
  for (const [agent, count] of Object.entries(sessions)) {
    for (let i = 0; i < count; i++) home.session(agent, "code/paper", `prompt ${i}`);
  }
  await home.aht("adopt", "--apply");
  await home.rename("code/paper", "code/thesis");
  const { prototype } = Deno.FsFile, { syncDataSync, syncSync } = prototype;
  let syncs = 0;
  prototype.syncDataSync = prototype.syncSync = () => void syncs++;
  try {
    assert.equal((await home.run(["reconcile", "--apply"], { terminal: true })).code, 0);
  } finally {
    Object.assign(prototype, { syncDataSync, syncSync });
  }
  for (const [agent, count] of Object.entries(sessions)) assert.equal(home.prompts(agent, "code/thesis").length, count);
  return syncs;
}

Deno.test("a relink syncs a few times for renamed sessions, and twice for each one that is rewritten", async () => {
  const renamed = await syncsOfMove({ claude: 20 });
  assert.ok(renamed > 0 && renamed <= 10, `${renamed} syncs`);
  assert.equal(await syncsOfMove({ codex: 6 }) - await syncsOfMove({ codex: 1 }), 2 * 5);
});

Deno.test("a disk that has no sync is no error, and one that fails to write is", async () => {
  const failing = (message) => ({
    syncDataSync() {
      throw new Error(message);
    },
    syncData: () => Promise.reject(new Error(message)),
  });
  for (const sync of [syncFile, syncFileInBackground]) {
    await sync(failing("Operation not supported (os error 45)"));
    await sync(failing("Inappropriate ioctl for device (os error 25)"));
    await assert.rejects(async () => await sync(failing("Input/output error (os error 5)")), /Input/);
  }
});
