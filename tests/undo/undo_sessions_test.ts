import assert from "node:assert/strict";
import { join } from "node:path";
import { sleep } from "../../src/base/locks.ts";
import { HOUR } from "../../src/base/time.ts";
import { takeCheckpoint } from "../../src/features/checkpoint/take.ts";
import { message, transcript } from "../agents/claude/fake.ts";
import { fakeHome } from "../support/fake_home.ts";
import { installGit } from "../trees/git.ts";
import released from "./checkpoints_1_1.json" with { type: "json" };
import { posixTest } from "./support.ts";

const named = (changes) => changes.map(({ change, path }) => `${change} ${path}`);
const read = (home, ...names) => names.map((name) => home.exists(`code/p/${name}`) && home.read(`code/p/${name}`));

function write(home, files) {
  for (const [name, text] of Object.entries(files)) {
    if (text === false) home.remove(`code/p/${name}`);
    else home.write(`code/p/${name}`, text);
  }
}

/** One run of a session: its checkpoint, a prompt, a command that writes `files` if there are any, and an answer. */
async function run(
  home,
  id,
  files,
  { start = "new", by = "hook", folder = "code/p", isCut = false, command = "make", prompted = true } = {},
) {
  const cwd = home.mkdir(folder);
  const session = id.padEnd(8, "0") + "-0000-4000-8000-000000000000";
  const say = async (type, content) => {
    await sleep(15);
    home.append(transcript(home, cwd, session), message(cwd, session, type, content));
    await sleep(15);
  };
  await sleep(15);
  const whose = by === "hook" ? ["--agent=claude", `--session=${session}`, `--start=${start}`] : [];
  if (by !== "nothing") await home.aht("checkpoint", cwd, `--started=${Date.now()}`, ...whose);
  if (prompted) await say("user", "go");
  if (files) {
    await say("assistant", [{ type: "tool_use", id: "t", name: "Bash", input: { command } }]);
    write(home, files);
    if (isCut) return;
    await say("user", [{ type: "tool_result", tool_use_id: "t", content: "" }]);
  }
  await say("assistant", [{ type: "text", text: "Done." }]);
}

Deno.test("the default is the latest session that changed something, and a second undo goes no further", async () => {
  await using home = fakeHome();
  write(home, { a: "0", b: "0" });
  await run(home, "a1", { a: "1" });
  await run(home, "b2", { b: "2" });
  await run(home, "b2", { a: "2", c: "2" }, { start: "resume" });
  await run(home, "b2", undefined, { start: "resume" });
  await run(home, "c3", {});
  assert.match((await home.aht("undo", "code/p", "--apply")).session.id, /^b2/);
  assert.deepEqual(read(home, "a", "b", "c"), ["1", "0", false]);
  assert.deepEqual((await home.aht("undo", "code/p", "--apply")).changes, []);
  await home.aht("rollback", "--apply");
  assert.deepEqual(named((await home.aht("undo", "code/p")).changes), ["changed a", "changed b", "created c"]);
});

Deno.test("what changed after the session, or between its runs, is listed apart and left unless asked for", async () => {
  await using home = fakeHome();
  write(home, { a: "0", both: "0", between: "0", then: "0", "old/x": "0", "docs/y": "0" });
  await run(home, "a1", { a: "1", both: "1", "old/x": false, "made/z": "1" });
  write(home, { between: "mine", then: "mine" });
  await run(home, "a1", { then: "1" }, { start: "resume" });
  write(home, { both: "mine", "made/mine": "mine" });
  await run(home, "b2", undefined);
  write(home, { new: "mine", "docs/y": false });

  assert.match(
    await home.shows("undo", "code/p"),
    /changed +a\n[^]*and left:\n +changed +between[^]*aht undo .* --all/,
  );
  const { changes, later } = await home.aht("undo", "code/p", "--apply");
  assert.deepEqual(named(changes), ["changed a", "created made/z", "deleted old/x", "changed then"]);
  assert.deepEqual(named(later), [
    "changed between",
    "changed both",
    "deleted docs/y",
    "created made/mine",
    "created new",
  ]);
  assert.deepEqual(read(home, "a", "old/x", "then", "both", "made/mine"), ["0", "0", "mine", "mine", "mine"]);
  await home.aht("undo", "code/p", "--all", "--apply");
  assert.deepEqual(read(home, "then", "both", "docs/y", "made", "new"), ["0", "0", "0", false, false]);
});

Deno.test("a deletion that the disk cannot date is the session's only if its commands can have made it", async () => {
  for (const [command, restored] of [["rm a; ls | wc", ["0", false]], ["make clean", ["0", "0"]]]) {
    await using home = fakeHome();
    write(home, { a: "0", b: "0" });
    await run(home, "a1", { a: false }, { command });
    write(home, { b: false });
    const { warnings } = await home.aht("undo", "code/p", "--apply");
    assert.deepEqual(read(home, "a", "b"), restored);
    assert.equal(/whether it was after its end: a, b/.test(warnings.join()), command === "make clean");
  }
});

Deno.test("what the user changes between two turns of an open session is left", async () => {
  await using home = fakeHome();
  write(home, { a: "0", b: "0", c: "0", "docs/d": "0" });
  await run(home, "a1", { a: "1" }, { command: "echo 1 >a" });
  write(home, { b: "mine", new: "mine", "docs/d": false });
  await run(home, "a1", undefined, { by: "nothing" });
  await run(home, "a1", { c: "1" }, { by: "nothing", command: "echo 1 >c" });
  const { later } = await home.aht("undo", "code/p", "--apply");
  assert.deepEqual(named(later), ["changed b", "deleted docs/d", "created new"]);
  assert.deepEqual(read(home, "a", "b", "c", "new"), ["0", "mine", "0", "mine"]);
});

Deno.test("of two sessions at once, each is undone without the other's changes", async () => {
  await using home = fakeHome();
  write(home, { a: "0", b: "0" });
  await run(home, "a1", undefined);
  await run(home, "b2", undefined);
  // The first session thinks, without a tool, while the second writes.
  const cwd = home.path("code/p");
  const thinking = "a1000000-0000-4000-8000-000000000000";
  home.append(transcript(home, cwd, thinking), message(cwd, thinking, "user", "go on"));
  await run(home, "b2", { b: "2" }, { by: "nothing" });
  await run(home, "a1", { a: "1" }, { by: "nothing", prompted: false });
  const changesBy = async (id) => named((await home.aht("undo", "code/p", "--session", id)).changes);
  assert.deepEqual([await changesBy("a1"), await changesBy("b2")], [["changed a"], ["changed b"]]);
});

Deno.test("a file that the user changed between a session's changes to it makes the undo partly done", async () => {
  await using home = fakeHome();
  write(home, { a: "0", b: "0" });
  await run(home, "a1", { a: "1", b: "1" });
  write(home, { a: "1 and mine" });
  await run(home, "a1", { a: "2", b: "2" }, { start: "resume" });
  assert.match(await home.shows("undo", "code/p", "--apply"), /cannot keep apart: a\.[^]*Partly done/);
  assert.deepEqual(read(home, "a", "b"), ["1 and mine", "0"]);
});

posixTest("a repository that was made anew is named as gone", async () => {
  await using home = fakeHome();
  const git = installGit(home);
  write(home, { a: "0" });
  git("code/p", "init");
  git("code/p", "commit", "--allow-empty", "-m", "one");
  await run(home, "a1", { a: "1" });
  git("code/p", "commit", "--allow-empty", "-m", "two");
  assert.deepEqual((await home.aht("undo", "code/p")).not_restored, []);
  write(home, { ".git": false });
  git("code/p", "init");
  assert.deepEqual((await home.aht("undo", "code/p")).not_restored, [".git"]);
});

Deno.test("a session whose files have all been saved again is not passed over for an older one", async () => {
  await using home = fakeHome();
  write(home, { a: "0", b: "0" });
  await run(home, "a1", { a: "1" });
  await run(home, "b2", { b: false }, { command: "rm b" });
  write(home, { b: "mine" });
  const { session, changes, later } = await home.aht("undo", "code/p", "--apply");
  assert.deepEqual([session.id.slice(0, 2), changes, named(later)], ["b2", [], ["changed b"]]);
});

Deno.test("the changes of a command that was cut off are its session's", async () => {
  await using home = fakeHome();
  write(home, { a: "0" });
  await run(home, "a1", { a: "1" }, { isCut: true });
  assert.deepEqual(named((await home.aht("undo", "code/p")).changes), ["changed a"]);
});

for (const by of ["hook", "shell"]) {
  Deno.test(`a first checkpoint from the ${by} outlives resumes, and sessions that change nothing`, async () => {
    await using home = fakeHome();
    write(home, { a: "0" });
    await home.aht("config", "--set", "checkpoint_keep=2");
    await run(home, "a1", { a: "1" }, { by });
    for (let i = 0; i < 4; i++) await run(home, "a1", { [`f${i}`]: "1" }, { by, start: "resume" });
    for (let i = 0; i < 4; i++) await run(home, `b${i}`, undefined, { by });
    assert.equal((await home.aht("undo", "code/p", "--list")).checkpoints.length, 3);
    await home.aht("undo", "code/p", "--apply");
    assert.deepEqual(read(home, "a", "f0", "f3"), ["0", false, false]);
  });

  Deno.test(`a session without a checkpoint is not answered with an older one from the ${by}`, async () => {
    await using home = fakeHome();
    write(home, { a: "0" });
    await run(home, "a1", undefined, { by });
    write(home, { a: "mine" });
    await run(home, "b2", { a: "2" }, { by: "nothing" });
    for (const resume of [false, true]) {
      if (resume) await run(home, "b2", { b: "2" }, { start: "resume" });
      for (const flags of [[], ["--session", "b2"]]) {
        const { code, out } = await home.run(["undo", "code/p", "--apply", ...flags]);
        assert.deepEqual([code, read(home, "a")], [3, ["2"]]);
        assert.match(out, /no checkpoint from the start of Claude Code session b2[^]*--checkpoint \d/);
      }
    }
  });
}

Deno.test("a checkpoint taken by hand stands for a session that follows it, unless files changed in between", async () => {
  await using home = fakeHome();
  write(home, { a: "0", b: "0" });
  await home.aht("checkpoint", "code/p");
  await run(home, "a1", { a: "1" }, { by: "nothing" });
  assert.match((await home.aht("undo", "code/p", "--apply")).warnings.join(), /no checkpoint of its own/);
  await home.aht("checkpoint", "code/p");
  write(home, { b: "mine" });
  await run(home, "b2", { a: "2" }, { by: "nothing" });
  assert.equal((await home.run(["undo", "code/p"])).code, 3);
});

Deno.test("changes after a start that left no session are not guessed at", async () => {
  await using home = fakeHome();
  write(home, { a: "0" });
  await run(home, "a1", { a: "1" });
  await home.aht("checkpoint", "code/p", "--session=unsaved", "--start=new");
  write(home, { b: "whose?" });
  const { code, out } = await home.run(["undo", "code/p", "--apply"]);
  assert.deepEqual([code, /--checkpoint \d[^]*--session a1/.test(out)], [3, true]);
});

Deno.test("order does not rest on the clock", async () => {
  await using home = fakeHome();
  await home.aht("config", "--set", "checkpoint_keep=2");
  for (const hours of [3, 2, 1, 0]) {
    write(home, { a: `${hours}` });
    const context = { ...home.context(), now: () => Date.now() + hours * HOUR };
    await takeCheckpoint(context, home.path("code/p"), { cause: "manual" });
  }
  await run(home, "a1", { a: "wrecked" });
  await home.aht("undo", "code/p", "--apply");
  assert.deepEqual(read(home, "a"), ["0"]);
});

Deno.test("a checkpoint covers the git root, or the session's part of one that is too large", async () => {
  await using home = fakeHome();
  write(home, { ".git/HEAD": "", "a/x": "0", "b/y": "0", "b/z": "0" });
  await run(home, "a1", { "a/x": "1", "b/y": false }, { folder: "code/p/a" });
  assert.match((await home.aht("undo", "code/p/b")).warnings.join(), /outside b too, and left: a\/x/);
  await home.aht("undo", "code/p/a", "--apply");
  assert.deepEqual(read(home, "a/x", "b/y"), ["0", "0"]);

  await home.aht("config", "--set", "checkpoint_max_files=2");
  await run(home, "b2", { "a/x": "2" }, { folder: "code/p/a" });
  assert.match((await home.aht("undo", "code/p/a", "--apply")).warnings.join(), /covers only/);
  assert.deepEqual(read(home, "a/x"), ["0"]);
});

Deno.test("what an undo cannot bring back is named", async () => {
  await using home = fakeHome();
  write(home, { ".git/HEAD": "a".repeat(40), "lib/.git/HEAD": "", "lib/n": "0", "venv/x": "0", "data/y": "0" });
  await home.aht("config", "--set", "checkpoint_excludes=data");
  await run(home, "a1", { ".git/HEAD": "b".repeat(40), lib: false, venv: false, data: false });
  const shown = await home.shows("undo", "code/p", "--apply");
  assert.match(
    shown,
    /Gone, and in no checkpoint: lib\/\.git, data, venv[^]*aaaaaaa, and stays at bbbbbbb[^]*Partly done/,
  );
  assert.deepEqual((await home.aht("undo", "code/p")).not_restored, ["lib/.git", "data", "venv"]);
});

Deno.test("a file that is only in the cloud is not read, and is named and left alone", async () => {
  await using home = fakeHome();
  write(home, { a: "0", evicted: "0" });
  const context = home.context();
  context.platform.isEvicted = (path) => path.endsWith("evicted");
  const { checkpoint } = await takeCheckpoint(context, home.path("code/p"), { cause: "manual" });
  assert.deepEqual(checkpoint.skipped, ["evicted"]);
  write(home, { a: "1", evicted: "1" });
  assert.match((await home.aht("undo", "code/p", "--apply")).warnings.join(), /left alone: evicted/);
  assert.deepEqual(read(home, "a", "evicted"), ["0", "1"]);
});

const exit = (home) => home.run(["hook", "--ended"], { cwd: "code/p" });
const causes = async (home) => (await home.aht("undo", "code/p", "--list")).checkpoints.map(({ cause }) => cause);

Deno.test("after an exit's checkpoint, the user's deletion stays and a file written anew is still the session's", async () => {
  await using home = fakeHome();
  write(home, { a: "0", b: "0", c: "0" });
  await run(home, "a1", { a: "1", c: false });
  await exit(home);
  write(home, { b: false, new: "mine", a: "1" });
  const { outcome, later } = await home.aht("undo", "code/p", "--apply");
  assert.deepEqual(read(home, "a", "b", "c", "new"), ["0", false, "0", "mine"]);
  assert.deepEqual([outcome, named(later)], ["done", ["deleted b", "created new"]]);
});

Deno.test("without an exit's checkpoint, bringing back what the user may have deleted is partly done", async () => {
  await using home = fakeHome();
  write(home, { a: "0", b: "0" });
  await run(home, "a1", { a: "1" });
  await sleep(30);
  write(home, { b: false, new: "mine" });
  const { outcome, not_restored } = await home.aht("undo", "code/p", "--apply");
  assert.deepEqual([outcome, not_restored], ["partly done", ["b"]]);
});

Deno.test("an exit's checkpoint is no session's start, and pushes none out", async () => {
  await using home = fakeHome();
  write(home, { a: "0" });
  await exit(home);
  assert.deepEqual(await causes(home), []);
  await home.aht("config", "--set", "checkpoint_keep=2");
  for (const id of ["a1", "b2", "c3"]) {
    await run(home, id, { a: id });
    await exit(home);
  }
  assert.deepEqual(await causes(home), ["end", "session", "end", "session"]);
  await run(home, "d4", { a: "d4" }, { by: "nothing" });
  assert.match((await home.run(["undo", "code/p"])).out, /no checkpoint from the start/);
});

Deno.test("a checkpoint by hand is still returned to when an agent has exited since", async () => {
  await using home = fakeHome();
  write(home, { a: "0" });
  await run(home, "a1", { a: "1" });
  await home.aht("checkpoint", "code/p");
  await exit(home);
  write(home, { a: "mine" });
  await home.aht("undo", "code/p", "--apply");
  assert.deepEqual(read(home, "a"), ["1"]);
});

Deno.test("a hook and a shell function return only once the files are recorded, or say that they were not", async () => {
  await using home = fakeHome();
  write(home, { a: "0", b: "0" });
  await home.aht("tag", "code/p", "--apply");
  const env = { AHT_NO_BACKUP: "1" };
  const hook = (source) => {
    const call = { hook_event_name: "SessionStart", source, session_id: source, cwd: home.path("code/p") };
    return home.run(["hook"], { env, input: JSON.stringify(call) });
  };
  const starts = [() => home.run(["hook", "--shell"], { cwd: "code/p", env }), () => hook("clear")];
  for (const [i, start] of starts.entries()) {
    assert.deepEqual((await start()).out, "");
    assert.equal((await home.aht("undo", "code/p", "--list")).checkpoints[0].session, [null, "clear"][i]);
  }
  await home.aht("config", "--set", "checkpoint_max_files=1");
  assert.match((await hook("startup")).out, /cannot be undone.*checkpoint_max_files/);
});

posixTest("the checkpoints of aht 1.1 open, and come before new ones", async () => {
  await using home = fakeHome();
  for (const [name, content] of Object.entries(released)) {
    home.write(name, content.base64 ? Uint8Array.fromBase64(content.base64) : content);
  }
  write(home, { a: "new", "venv/x": "kept" });
  await home.aht("undo", "code/p", "--session", "abc", "--all", "--apply");
  assert.deepEqual(read(home, "a.txt", "link", "src/b.txt", "venv/x", "a"), [
    "first\n",
    "first\n",
    "source\n",
    "kept",
    false,
  ]);
  const [second] = (await home.aht("undo", "code/p", "--list")).checkpoints;
  await home.aht("undo", "code/p", "--checkpoint", second.id, "--apply");
  assert.deepEqual(read(home, "a.txt"), ["second\n"]);
  const { id } = await home.aht("checkpoint", join("code", "p"));
  assert.equal((await home.aht("undo", "code/p", "--list")).checkpoints[0].id, id);
});
