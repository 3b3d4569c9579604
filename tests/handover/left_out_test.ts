import assert from "node:assert/strict";
import { planMerge } from "../../src/features/handover/files/merge.ts";
import { installGit } from "../trees/git.ts";
import { contents, HERE, remoteTest, THERE, writeAll } from "./support.ts";

const namesIn = (home, folder) => Object.keys(contents(home, folder)).filter((name) => !name.includes(".git/")).sort();

remoteTest("the user's patterns hold in both directions", async (machines) => {
  const { home, far, send, takeBack } = machines;
  const git = installGit(home);
  writeAll(home, HERE, { a: "1", "private/b": "2", "data/raw/c": "3", "src/data/raw/d": "4", "x.mov": "5" });
  git(HERE, "init");
  git(HERE, "add", "a");
  await home.aht("config", "--set", 'handover_excludes=["private/", "data/raw", "*.{mov,mp4}", "objects"]');
  assert.deepEqual((await send()).left_behind, ["data/raw", "private", "x.mov"]);
  assert.deepEqual(namesIn(far, THERE), ["a", "src/data/raw/d"]);
  assert.ok(far.exists(`${THERE}/.git/objects`));
  writeAll(far, THERE, { "private/b": "theirs", "src/data/raw/d": "theirs" });
  assert.match((await takeBack()).warnings.join(), /Left on box \(excluded by your patterns\): private\./);
  assert.deepEqual([home.read(`${HERE}/private/b`), home.read(`${HERE}/src/data/raw/d`)], ["2", "theirs"]);
});

remoteTest("an excluded file that git tracks does not travel inside .git", async ({ home, far, send, refused }) => {
  const git = installGit(home);
  writeAll(home, HERE, { a: "1", "private/b": "2", "lib/key.pem": "3", "loose.pem": "4" });
  for (const [checkout, name] of [[HERE, "private"], [`${HERE}/lib`, "key.pem"]]) {
    git(checkout, "init");
    git(checkout, "add", name);
  }
  await home.aht("config", "--set", 'handover_excludes=["private/", "*.pem"]');
  assert.match(await refused("handover", HERE, "--apply", "--no-start"), /inside \.git: lib\/key\.pem, private\./);
  await home.aht("config", "--set", 'handover_excludes=["private/", "*.pem", ".git"]');
  await send();
  assert.deepEqual(Object.keys(contents(far, THERE)), ["a"]);
});

remoteTest("a folder that leaves its repository behind says so", async ({ home, send }) => {
  writeAll(home, HERE, { a: "1" });
  installGit(home)(`${HERE}/..`, "init");
  assert.match((await send()).warnings.join(), /is a part of .*, whose repository stays here/);
});

remoteTest("what git tracks there comes back whatever its name, and the rest is named", async (machines) => {
  const { home, far, send, takeBack } = machines;
  const git = installGit(far);
  writeAll(home, HERE, { a: "1" });
  await send();
  writeAll(far, THERE, { "nested/venv/a.py": "1", "nested/venv/node_modules/b.js": "1", "pkg/venv/create.py": "1" });
  git(`${THERE}/nested`, "init");
  git(`${THERE}/nested`, "add", ".");
  const odd = Deno.build.os === "linux" ? `mkdir "$(printf 'caf\\351')"; echo >"$(printf 'caf\\351')/x"` : "";
  new Deno.Command("sh", { args: ["-c", `mkfifo a.pipe; ${odd}`], cwd: far.path(THERE) }).outputSync();
  const { left_there } = await takeBack();
  assert.deepEqual(namesIn(home, HERE), ["a", "nested/venv/a.py", "nested/venv/node_modules/b.js"]);
  assert.deepEqual(left_there.map(({ name, reason }) => `${name} ${reason}`), [
    "a.pipe special",
    ...odd ? ["caf\ufffd misspelt"] : [],
    "pkg/venv rebuildable",
  ]);
});

remoteTest("a file never replaces a folder that holds something left out", async (machines) => {
  const { home, far, send, takeBack, refused } = machines;
  writeAll(home, HERE, { "ours/a": "1", "ours/venv/a": "mine", "theirs/a": "1" });
  await send();
  writeAll(far, THERE, { ours: null, "theirs/venv/a": "theirs" });
  writeAll(far, THERE, { ours: "a file" });
  assert.equal((await takeBack("--prefer", "there")).conflicts[0].kept, "both");
  assert.equal(home.read(`${HERE}/ours/venv/a`), "mine");
  writeAll(home, HERE, { theirs: null });
  writeAll(home, HERE, { theirs: "a file" });
  assert.match(await refused("handover", HERE, "--apply", "--no-start"), /No longer a folder here.*: theirs\./);
});

remoteTest("a rollback takes back a reclaim's changes to included paths too", async (machines) => {
  const { home, far, send, takeBack } = machines;
  const before = { [`${HERE}/a`]: "1", "code/lib/b": "1", "code/c": "1", "code/d": "1" };
  writeAll(home, ".", before);
  await send("--include", "code/lib", "code/c", "code/d");
  writeAll(far, ".", { [`${THERE}/a`]: "2", "code/lib/b": null, "code/lib/new": "2", "code/c": "2", "code/d": "2" });
  await takeBack();
  assert.deepEqual(contents(home, "code/lib"), { new: "2" });
  await home.aht("rollback", "--apply");
  assert.deepEqual(Object.keys(before).map((name) => home.read(name)), ["1", "1", "1", "1"]);
  assert.deepEqual(contents(home, "code/lib"), { b: "1" });
});

remoteTest("a machine without rsync is named before anything is done", async ({ home, send, refused }) => {
  writeAll(home, HERE, { a: "1" });
  await send();
  home.remove("../bin/rsync");
  assert.match(await refused("reclaim", HERE, "--apply"), /This machine has no rsync/);
});

Deno.test("names that this machine's disk takes for one are both kept", () => {
  const file = (sum) => ({ kind: "file", mode: 0o644, size: 1, sum });
  const base = new Map([["README", file("a")], ["Old", file("b")]]);
  const there = new Map([["README", file("a")], ["readme", file("c")], ["old", file("b")]]);
  const options = { label: "from box", keyOf: (name) => name.toLowerCase() };
  const { actions } = planMerge({ base, here: base, there }, [...base.keys(), ...there.keys()], options);
  assert.deepEqual(actions.map((action) => `${action.do} ${action.to ?? action.name}`), [
    "remove Old",
    "take old",
    "take readme (from box)",
  ]);
});
