import assert from "node:assert/strict";
import { join } from "node:path";
import { filesBelow } from "../../src/base/files.ts";
import { fakeHome } from "../support/fake_home.ts";
import { atEveryStep } from "../support/faults.ts";
import { claudeFile, flip, stored } from "./support.ts";

/** A session that only the archive has. */
async function archived(home, prompt) {
  const id = home.session("claude", "code/a", prompt);
  await home.aht("backup");
  home.remove(claudeFile(home, "code/a", id));
  await home.aht("backup");
}

const setDir = (home, folder) => home.shows("config", "--set", `backup_dir=${home.path(folder)}`);
const editByHand = (home, folder) => home.write(".aht/config.json", { backup_dir: home.path(folder) });
const found = async (home, word) => (await home.aht("search", word)).hits.length > 0;

async function restored(home) {
  await home.aht("restore", "code/a", "--apply");
  return home.prompts("claude", "code/a");
}

Deno.test("setting backup_dir moves the archive and the zip backups, and unsetting it moves them back", async () => {
  await using home = fakeHome();
  await archived(home, "otter");
  home.write(".aht/backups/abc/20240101-120000.zip", "a zip");
  assert.match(await setDir(home, "elsewhere"), /Moved the backups/);
  assert.deepEqual([filesBelow(home.path(".aht/backups")), await found(home, "otter")], [[], true]);
  assert.equal(home.read("elsewhere/abc/20240101-120000.zip"), "a zip");
  await home.aht("config", "--unset", "backup_dir");
  assert.deepEqual([filesBelow(home.path("elsewhere")), await restored(home)], [[], ["otter"]]);
});

Deno.test("after an edit by hand the archive is read where it is, and the next backup moves it", async () => {
  await using home = fakeHome();
  await archived(home, "otter");
  for (const [from, to] of [[".aht/backups", "first"], ["first", "second"]]) {
    editByHand(home, to);
    assert.deepEqual([await found(home, "otter"), (await home.aht("restore", "code/a")).added], [true, 1]);
    assert.equal((await home.aht("backup", "--auto")).ran, true);
    assert.deepEqual(filesBelow(home.path(from)), []);
  }
  assert.deepEqual(await restored(home), ["otter"]);
});

Deno.test("an archive at the target is joined, and stays when this machine leaves again", async () => {
  await using home = fakeHome();
  await using other = fakeHome();
  await archived(home, "here");
  await archived(other, "there");
  const sessions = async (machine) => (await machine.aht("backup", "--verify")).sessions;
  await setDir(home, other.path(".aht/backups"));
  assert.deepEqual([await sessions(home), await sessions(other)], [2, 2]);
  assert.match(await home.shows("config", "--unset", "backup_dir"), /Copied.*left as it is/);
  assert.deepEqual([await sessions(home), await sessions(other)], [2, 2]);
});

for (const side of [".aht/backups", "copy"]) {
  Deno.test(`of two files with one name the sound one stays, when that in ${side} is damaged`, async () => {
    await using home = fakeHome();
    await archived(home, "otter");
    home.copy(".aht/backups", "copy");
    flip(home, stored(home, "packs")[0].replace(join(".aht", "backups"), side), 40);
    await setDir(home, "copy");
    assert.equal((await home.aht("backup", "--verify")).ok, true);
  });
}

Deno.test("a link to the same folder moves nothing", { ignore: Deno.build.os === "windows" }, async () => {
  await using home = fakeHome();
  await archived(home, "otter");
  Deno.symlinkSync(home.path(".aht/backups"), home.path("link"));
  assert.doesNotMatch(await setDir(home, "link"), /the backups/);
  assert.deepEqual(await restored(home), ["otter"]);
});

Deno.test("the archive waits for a target that is not connected", async () => {
  await using home = fakeHome();
  await archived(home, "otter");
  assert.match(await setDir(home, "../disk/backups"), /stay where they are/);
  assert.deepEqual([await found(home, "otter"), (await home.run(["backup"])).code], [true, 1]);
  assert.match(await home.shows("status"), /out of reach\. Connect its disk/);
  home.mkdir("../disk");
  await home.aht("backup");
  assert.deepEqual([filesBelow(home.path(".aht/backups")), await restored(home)], [[], ["otter"]]);
});

Deno.test("a former folder that is not connected is named, and joins once it is", async () => {
  await using home = fakeHome();
  home.mkdir("../disk");
  await setDir(home, "../disk/backups");
  await archived(home, "otter");
  await home.rename("../disk", "../away");
  assert.match((await home.run(["restore", "--all"])).err, /out of reach/);
  assert.match(await home.shows("config", "--unset", "backup_dir"), /not moved yet/);
  await archived(home, "meanwhile");
  assert.deepEqual((await home.aht("status")).backups.not_connected, [home.path("../disk/backups")]);
  await home.rename("../away", "../disk");
  await home.aht("backup");
  assert.deepEqual([filesBelow(home.path("../disk")), await restored(home)], [[], ["meanwhile", "otter"]]);
});

Deno.test("the empty mount point of backup_dir's disk gets no archive", async () => {
  await using home = fakeHome();
  const record = { path: home.path("disk/backups"), mount: home.mkdir("disk") };
  home.write(".aht/backup-folders.json", { version: 1, folders: [record] });
  editByHand(home, "disk/backups");
  assert.deepEqual([(await home.run(["backup"])).code, home.exists("disk/backups")], [1, false]);
});

Deno.test("the archive moves to another disk", { ignore: Deno.build.os !== "linux" }, async () => {
  await using home = fakeHome();
  await using cleanUp = new DisposableStack();
  const disk = Deno.makeTempDirSync({ dir: "/dev/shm" });
  cleanUp.defer(() => Deno.removeSync(disk, { recursive: true }));
  assert.notEqual(Deno.statSync(disk).dev, Deno.statSync(home.dir).dev);
  await archived(home, "otter");
  await setDir(home, disk);
  assert.deepEqual([filesBelow(home.path(".aht/backups")), await restored(home)], [[], ["otter"]]);
});

for (const fault of ["kill", "full"]) {
  Deno.test(`a move of the archive that meets the fault "${fault}" hides nothing, and is finished later`, () =>
    atEveryStep(fault, ["backup"], async (home) => {
      await archived(home, "otter");
      editByHand(home, "elsewhere");
    }, async (home) => {
      assert.equal((await home.aht("restore", "code/a")).added, 1);
      await home.aht("backup");
      assert.deepEqual([stored(home, "packs"), await restored(home)], [[], ["otter"]]);
    }, { stride: 5 }));
}
