import assert from "node:assert/strict";
import { attempt } from "../../src/base/errors.ts";
import { sleep } from "../../src/base/locks.ts";
import { fakeHome } from "../support/fake_home.ts";
import { typed } from "../support/system.ts";
import { AHT, startWatcher } from "../support/watcher.ts";

const follows = (watcher, home, folder, ...prompts) =>
  watcher.until(
    () => attempt(() => home.prompts("claude", folder).join()) === prompts.join() && !home.exists(".aht/claims.json"),
    `${prompts} in ${folder}`,
  );
const tracked = async (home) => (await home.aht("projects")).projects.map(({ real_path }) => real_path).sort();

async function homeWith(settings, ...folders) {
  const home = fakeHome();
  for (const folder of folders) home.session("claude", folder, folder.split("/").at(-1));
  await home.aht("adopt", "--apply");
  home.write(".aht/config.json", settings);
  return home;
}

Deno.test("the watcher follows what happened before it, a parent's rename, a swap and a move far away", async () => {
  await using home = await homeWith({ move_policy: "apply" }, "code/job/a", "code/job/b");
  await home.rename("code/job/a", "code/job/early");
  await using watcher = await startWatcher(home);
  assert.deepEqual(home.prompts("claude", "code/job/early"), ["a"]);

  await home.rename("code/job", "code/work");
  await follows(watcher, home, "code/work/b", "b");
  await home.swap("code/work/early", "code/work/b");
  await follows(watcher, home, "code/work/b", "a");
  await follows(watcher, home, "code/work/early", "b");
  await home.rename("code/work/b", "outside/the/roots/b");
  await follows(watcher, home, "outside/the/roots/b", "a");
  await home.rename("outside/the", "outside/all");
  await follows(watcher, home, "outside/all/roots/b", "a");

  const second = await home.exec([...AHT, "watch"]);
  assert.equal(second.code, 3);
  assert.match(second.err, new RegExp(`already running \\(process ${watcher.pid}\\)`));
  assert.deepEqual(watcher.log().split("\n").filter((line) => /Move/.test(line) && !line.includes("] watcher: ")), []);
});

Deno.test("the watcher tracks new work, waits for an open session, and survives its root being made anew", async () => {
  await using home = await homeWith({ move_policy: "apply" });
  // So that the watcher is one that reads recorded processes.
  home.write(home.env.AHT_PROCESS_TABLE, []);
  await using watcher = await startWatcher(home);
  home.write("code/fresh/file", "");
  const id = home.session("claude", "code/fresh", "fresh");
  home.session("claude", ".", "at home");
  await watcher.until(() => home.exists("code/fresh/.aht/.project-id"), "the new project's marker");

  const close = home.open("claude", "code/fresh", id);
  await home.rename("code/fresh", "Documents/fresh");
  await watcher.until(async () => (await home.aht("status")).waiting.length > 0, "the relink to wait");
  assert.deepEqual(home.prompts("claude", "Documents/fresh"), []);
  close();
  await follows(watcher, home, "Documents/fresh", "fresh");

  home.remove("code");
  await home.rename("Documents/fresh", "code/again");
  await follows(watcher, home, "code/again", "fresh");
  await home.rename("code/again", "code/once more");
  await follows(watcher, home, "code/once more", "fresh");
  assert.deepEqual(await tracked(home), [home.path("code/once more")]);
});

Deno.test("a question waits in status; a pause, broken settings and new settings are all taken up", async () => {
  await using home = await homeWith({ move_policy: "ask" }, "code/a");
  await using watcher = await startWatcher(home);
  await home.rename("code/a", "code/b");
  await watcher.until(() => watcher.log().includes("No answer"), "the question");
  assert.match(
    await home.shows("status"),
    new RegExp(`~/code/a has moved to ~/code/b.\n.*: aht reconcile --only ${typed(home, "code/b")} --apply`),
  );

  assert.partialDeepStrictEqual(await home.aht("pause"), { paused: true, running: true });
  await home.aht("config", "--set", "move_policy=apply");
  await home.aht("reload");
  assert.equal((await home.aht("status")).watcher.detail, "paused");
  assert.deepEqual(home.prompts("claude", "code/b"), []);
  await home.aht("resume");
  await follows(watcher, home, "code/b", "a");

  home.write(".aht/config.json", "{ broken");
  await watcher.until(() => /Nothing is followed.*not valid JSON/.test(watcher.log()), "the complaint");
  await home.rename("code/b", "code/c");
  home.write(".aht/config.json", { move_policy: "apply" });
  await follows(watcher, home, "code/c", "a");
  await home.aht("watch", "--stop");
  assert.equal((await watcher.status).code, 0);
});

Deno.test(
  { name: "a copy in progress is asked about once, when it has settled", ignore: Deno.build.os !== "linux" },
  async () => {
    await using home = await homeWith({}, "code/a");
    home.write("../bin/zenity", `#!/bin/sh\necho "$@" "$(echo code/twin/part-*)" >>asked\n`, { mode: 0o755 });
    await using watcher = await startWatcher(home, { DISPLAY: ":none" });
    home.copy("code/a", "code/twin");
    for (let i = 0; i < 9; i++) {
      await new Promise((resolve) => setTimeout(resolve, 100));
      home.write(`code/twin/part-${i}`, "more");
    }
    await follows(watcher, home, "code/twin", "a");
    assert.equal(home.read("asked").match(/--question/g).length, 1);
    assert.match(home.read("asked"), /~\/code\/a → ~\/code\/twin[^]*part-8/);
    assert.deepEqual(home.prompts("claude", "code/a"), ["a"]);
  },
);

Deno.test("the watcher puts no marker into a folder that may be being deleted", async () => {
  await using home = await homeWith({}, "code/going", "code/cleaned");
  const marker = home.read("code/cleaned/.aht/.project-id");
  for (const folder of ["going", "cleaned", "fresh"]) home.write(`code/${folder}/file`, "");
  for (const folder of ["code/going", "code/cleaned"]) home.remove(`${folder}/.aht`);
  Deno.utimeSync(home.path("code/cleaned"), new Date(), new Date(Date.now() - 61_000));
  await using watcher = await startWatcher(home);
  home.session("claude", "code/going", "more");
  home.session("claude", "code/fresh", "fresh");
  await watcher.until(() => home.exists("code/fresh/.aht/.project-id"), "the watcher to see the new sessions");
  assert.deepEqual([home.read("code/cleaned/.aht/.project-id"), home.exists("code/going/.aht")], [marker, false]);
});

Deno.test("the watcher soon finishes a relink that met an agent's lock", async () => {
  await using home = await homeWith({ move_policy: "apply" }, "code/a");
  await using watcher = await startWatcher(home);
  const lock = home.mkdir(".claude/history.jsonl.lock"), ahead = new Date(Date.now() + 600_000);
  Deno.utimeSync(lock, ahead, ahead);
  await home.rename("code/a", "code/b");
  await watcher.until(() => /Move/.test(watcher.log()), "the move");
  // Longer than the first two tries wait for the lock.
  await sleep(7500);
  assert.ok(home.exists(".aht/claims.json"));
  home.remove(".claude/history.jsonl.lock");
  await follows(watcher, home, "code/b", "a");
});
