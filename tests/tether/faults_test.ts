import assert from "node:assert/strict";
import { join } from "node:path";
import { bucket } from "../agents/claude/fake.ts";
import { database, fork } from "../agents/codex/fake.ts";
import { fakeHome } from "../support/fake_home.ts";
import { atEveryStep, withFault } from "../support/faults.ts";
import { fromSource } from "../support/home.ts";

const memory = (home, folder) => join(bucket(home, home.path(folder)), "memory/MEMORY.md");

/** Two projects with every kind of step between them: renames, appends, splices, a keyed edit and SQL. */
async function twoProjects(home) {
  for (const name of ["a", "bb"]) {
    home.session("claude", `code/${name}`, name);
    home.write(memory(home, `code/${name}`), name);
  }
  home.write(".claude.json", { projects: { [home.path("code/a")]: { allowedTools: ["Bash"] } } });
  const child = fork(home, home.path("code/bb"), home.session("codex", "code/a", "parent"), "child");
  await home.aht("adopt", "--apply");
  return child;
}

function assertProjectA(home, folder, { settings = true } = {}) {
  assert.deepEqual([home.prompts("claude", folder), home.prompts("codex", folder), home.read(memory(home, folder))], [
    ["a"],
    ["parent"],
    "a",
  ]);
  assert.deepEqual(
    home.records(".claude/history.jsonl").filter(({ project }) => project === home.path(folder)).map(({ display }) =>
      display
    ),
    ["a"],
  );
  if (settings) assert.deepEqual(Object.keys(home.json(".claude.json").projects), [home.path(folder)]);
}

async function assertSettled(home) {
  const { waiting, unfinished_operations, missing } = await home.aht("status");
  assert.deepEqual([waiting, unfinished_operations, missing], [[], 0, 0]);
  assert.deepEqual(Object.keys(home.snapshot()).filter((name) => /^\.(claude|codex).*\.aht-/.test(name)), []);
  assert.deepEqual([".claude.json.lock", ".claude/history.jsonl.lock"].filter((lock) => home.exists(lock)), []);
}

async function swapped(home) {
  const child = await twoProjects(home);
  await home.swap("code/a", "code/bb");
  return child;
}

async function finishSwap(home) {
  await home.aht("reconcile", "--apply");
  assertProjectA(home, "code/bb");
  assert.deepEqual([home.prompts("claude", "code/a"), home.read(memory(home, "code/a"))], [["bb"], "bb"]);
  assert.deepEqual(home.prompts("codex", "code/a").slice(0, 2), ["child", "parent"]);
  await assertSettled(home);
}

Deno.test("a swap that is killed at any step is finished by the next run", () =>
  atEveryStep("kill", ["reconcile", "--apply"], swapped, finishSwap));

Deno.test("a swap on a disk that fills up at any step is finished once there is room", () =>
  atEveryStep("full", ["reconcile", "--apply"], swapped, finishSwap, { stride: 3 }));

Deno.test("turns written between a crash and the next run are kept", () =>
  atEveryStep("kill", ["reconcile", "--apply"], swapped, async (home, child) => {
    home.carryOn("codex", "code/a", child, "written after the crash");
    home.append(".claude/history.jsonl", { display: "elsewhere", project: home.path("code/other") });
    await home.aht("reconcile", "--apply");
    assert.ok(["a", "bb"].some((name) => home.prompts("codex", `code/${name}`).includes("written after the crash")));
    assert.deepEqual([home.records(".claude/history.jsonl").length, home.prompts("claude", "code/bb")], [3, ["a"]]);
  }, { stride: 3 }));

Deno.test("a copy that is killed at any step ends with exactly one copy of each session", () =>
  atEveryStep("kill", ["reconcile", "--apply"], async (home) => {
    await twoProjects(home);
    home.copy("code/a", "code/twin");
  }, async (home) => {
    await home.aht("reconcile", "--apply");
    assertProjectA(home, "code/a");
    assertProjectA(home, "code/twin", { settings: false });
    await assertSettled(home);
  }, { stride: 2 }));

Deno.test("an aht mv that is killed at any step ends with the history where the folder is", () =>
  atEveryStep("kill", ["mv", "code/a", ".elsewhere/deep/a"], twoProjects, async (home) => {
    await home.aht("reconcile", "--apply");
    assertProjectA(home, home.exists("code/a") ? "code/a" : ".elsewhere/deep/a");
    await assertSettled(home);
  }, { stride: 3 }));

Deno.test("several ahts at once relink and copy once", async () => {
  await using home = fakeHome();
  await swapped(home);
  home.copy("code/bb", "code/twin");
  const runs = await Promise.all([1, 2, 3].map(() => home.exec([...fromSource(), "reconcile", "--apply"])));
  assert.deepEqual(runs.map(({ code, out }) => [code, JSON.parse(out).did_moves]).sort(), [[0, false], [0, false], [
    0,
    true,
  ]]);
  await finishSwap(home);
  assertProjectA(home, "code/twin", { settings: false });
});

Deno.test("a read-only store stays as it is, holds up no other, and follows later", async () => {
  await using home = fakeHome();
  await swapped(home);
  const before = home.snapshot(".codex");
  const { code, out } = await withFault(home, ["reconcile", "--apply"], {
    FAULT: "read-only",
    FAULT_BELOW: home.path(".codex"),
  });
  assert.deepEqual([code, home.snapshot(".codex"), home.prompts("claude", "code/bb")], [1, before, ["a"]]);
  assert.match(out, /Read-only file system/);
  await finishSwap(home);
});

Deno.test("a locked database leaves its agent's files as they are, and says why", async () => {
  await using home = fakeHome();
  await swapped(home);
  const before = home.snapshot(".codex/sessions");
  {
    using index = database(home);
    index.exec("BEGIN IMMEDIATE");
    const { code, out } = await home.exec([...fromSource(), "reconcile", "--apply"]);
    assert.deepEqual([code, home.snapshot(".codex/sessions")], [1, before]);
    assert.match(out, /state_5.sqlite: database is locked/);
  }
  await finishSwap(home);
});

Deno.test("a store that could not be read during a swap follows once it can", async () => {
  await using home = fakeHome();
  await swapped(home);
  await home.rename(".codex/sessions", ".codex/unreadable");
  Deno.symlinkSync("sessions", home.path(".codex/sessions"), { type: "dir" });
  assert.match((await home.aht("reconcile", "--apply")).notes.join(), /Codex: its store could not be read/);
  Deno.removeSync(home.path(".codex/sessions"));
  await home.rename(".codex/unreadable", ".codex/sessions");
  await finishSwap(home);
});
