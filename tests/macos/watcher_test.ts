import assert from "node:assert/strict";
import { subscriptionsFor } from "../../src/platform/macos/subscriptions.ts";
import { watchChanges } from "../../src/platform/changes.ts";
import { fakeHome } from "../support/fake_home.ts";
import { until } from "../support/home.ts";
import { startWatcher } from "../support/watcher.ts";
import { PRIVACY_QUESTIONS } from "./simulation.ts";

async function homeWithProject(folder = "code/paper") {
  const home = fakeHome();
  home.session("claude", folder, "otter17");
  await home.aht("adopt", "--apply");
  await home.aht("config", "--set", "move_policy=apply");
  return home;
}

async function followsRename(home, watcher, from, to) {
  await home.rename(from, to);
  await watcher.until(() => home.prompts("claude", to).length > 0, `the relink to ${to}`);
}

const watcherOf = async (home) => (await home.aht("status")).watcher;

Deno.test("only the outermost folders get a stream, and never a whole disk or the Library", async () => {
  await using home = fakeHome();
  const cloud = "/Users/me/Library/Mobile Documents";
  const folders = ["/", "/Users", "/Users/me", "/Users/me/code", "/Users/me/Downloads/x", "/Users/me/Library", cloud];
  const more = [
    `${cloud}/work`,
    "/Users/me/Library/Application Support",
    "/Volumes",
    "/Volumes/T7",
    "/Volumes/T7/code",
  ];
  const found = subscriptionsFor(home.context().platform.spelling, "/Users/me", [...folders, ...more]);
  assert.deepEqual(found.map(({ folder }) => folder), ["/Users/me", "/Volumes/T7", cloud]);
  const excluded = found[0].excluded.map((folder) => folder.slice("/Users/me/".length));
  assert.deepEqual(excluded, ["Library", ".Trash", ".cache", ".npm", "Movies", "Music", "Pictures"]);
});

Deno.test("with projects in 60 folders the watcher has a handful of streams, and a FIFO does not silence it", async () => {
  await using home = await homeWithProject();
  for (let i = 0; i < 60; i++) await home.aht("tag", home.mkdir(`code/client-${i}/app`), "--apply");
  await using watcher = await startWatcher(home);
  const streams = new Set(home.read("../fsevents-streams").trim().split("\n"));
  assert.ok(streams.size <= 5 && [...streams].every((folder) => folder.startsWith(home.dir)), [...streams].join());
  assert.equal((await home.exec(["/usr/bin/mkfifo", "code/pipe", ".claude/pipe"])).code, 0);
  await followsRename(home, watcher, "code/paper", "code/client-7/thesis");
  assert.equal((await watcherOf(home)).polling, null);
});

Deno.test("a watcher that hears nothing says so, and polls", async () => {
  await using home = await homeWithProject();
  home.write("../fsevents-deaf", "");
  await using watcher = await startWatcher(home);
  await watcher.until(async () => (await watcherOf(home)).polling, "the probe to fail");
  await followsRename(home, watcher, "code/paper", "code/thesis");
  assert.equal(watcher.log().match(/WARN.*Polling.*did not report/g).length, 1);
  home.remove("../fsevents-deaf");
  await home.aht("tag", home.mkdir("code/other"), "--apply");
  await followsRename(home, watcher, "code/thesis", "code/book");
  await watcher.until(async () => (await watcherOf(home)).polling === null, "the probe to be heard");
});

Deno.test("a folder that only the watcher is denied is named, with the pane that allows it", async () => {
  await using home = await homeWithProject("Documents/paper");
  for (const name of ["open", "osascript"]) {
    home.write(`../bin/${name}`, `#!/bin/sh\nprintf '%s\\n' "$@" >>"$HOME/../${name}.log"\n`, { mode: 0o755 });
  }
  Deno.chmodSync(home.path("Documents"), 0);
  await using watcher = await startWatcher(home);
  // Stopped, so that the commands may read what the watcher still reports as denied.
  Deno.kill(watcher.pid, "SIGSTOP");
  try {
    Deno.chmodSync(home.path("Documents"), 0o700);
    assert.deepEqual((await watcherOf(home)).denied.folders, [home.path("Documents")]);
    assert.match(await home.shows("status"), /may not read ~\/Documents.*Files & Folders.*aht doctor --open-privacy/s);
    assert.match(await home.shows("doctor"), /FAIL +watcher +The watcher may not read ~\/Documents/);
    await home.aht("doctor", "--open-privacy");
    assert.match(home.read("../open.log"), /^x-apple\.systempreferences:.*Privacy_FilesAndFolders\n$/);
  } finally {
    Deno.kill(watcher.pid, "SIGCONT");
  }
  await until(() => home.exists("../osascript.log"), "the notice");
  // Any change makes it look again, which it would otherwise do within half a minute.
  home.mkdir("new");
  await followsRename(home, watcher, "Documents/paper", "Documents/thesis");
  await watcher.until(async () => (await watcherOf(home)).denied === null, "the report to clear");
});

Deno.test("a write to a file that stays open is reported, though FSEvents has no event for it", async () => {
  await using home = fakeHome();
  using transcript = Deno.createSync(`${home.mkdir("store")}/rollout.jsonl`);
  const heard = { file: [], folder: [] };
  const listener = (list) => ({ changed: (path) => list.push(path), unknown() {}, failed: assert.fail });
  using _file = watchChanges(home.context(), [home.path("store/rollout.jsonl")], { deep: false }, listener(heard.file));
  using _folder = watchChanges(home.context(), [home.path("store")], { deep: true }, listener(heard.folder));
  transcript.writeSync(new Uint8Array(1));
  await until(() => heard.file.length > 0, "the write");
  assert.deepEqual(heard, { file: [home.path("store/rollout.jsonl")], folder: [] });
});

Deno.test("a store behind a link is reported under the link's name", async () => {
  await using home = fakeHome();
  Deno.symlinkSync(home.mkdir("dotfiles/claude"), home.path("store"));
  Deno.symlinkSync(home.mkdir("disk/projects"), home.path("store/projects"));
  const heard = new Set();
  using _watch = watchChanges(home.context(), [home.path("store")], { deep: true }, {
    changed: (path) => heard.add(path),
  });
  for (const name of ["dotfiles/claude/a", "disk/projects/b"]) home.write(name, "x");
  await until(() => heard.size === 2, "both writes");
  assert.deepEqual([...heard].sort(), [home.path("store/a"), home.path("store/projects/b")]);
});

Deno.test("the search for a deleted project raises no privacy question", async () => {
  await using home = await homeWithProject("paper");
  home.session("claude", "code/app", "heron3");
  await home.aht("adopt", "--apply");
  for (const name of ["Downloads", "Music", "Movies", "Pictures/Photos Library.photoslibrary"]) home.mkdir(`${name}/x`);
  await using watcher = await startWatcher(home);
  home.remove("paper");
  await followsRename(home, watcher, "code/app", "elsewhere/app");
  for (const command of ["reconcile", "orphans --match", "adopt", "status", "doctor", "setup", "restore --all"]) {
    await home.run(command.split(" "));
    assert.equal(home.exists(PRIVACY_QUESTIONS) && home.read(PRIVACY_QUESTIONS), false, command);
  }
});

Deno.test("a guarded folder that holds a project is searched like any other", async () => {
  await using home = await homeWithProject();
  await home.aht("tag", home.mkdir("Downloads/sample"), "--apply");
  await home.rename("code/paper", "Downloads/old/paper");
  await home.aht("reconcile", "--apply");
  assert.deepEqual(home.prompts("claude", "Downloads/old/paper"), ["otter17"]);
});
