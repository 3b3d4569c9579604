import assert from "node:assert/strict";
import { selfCommand } from "../../src/base/self.ts";
import { JobRunner } from "../../src/daemon/jobs.ts";
import { WatchRun } from "../../src/daemon/watch_run.ts";
import { detect } from "../../src/features/tether/detect.ts";
import { askByDialog } from "../../src/platform/dialogs.ts";
import { loadState } from "../../src/projects/state.ts";
import { fakeHome } from "../support/fake_home.ts";
import { until } from "../support/home.ts";

const posix = { ignore: Deno.build.os === "windows" }, linux = { ignore: Deno.build.os !== "linux" };

Deno.test("a narrow search examines the projects concerned, and no other", async () => {
  await using home = fakeHome();
  for (const name of ["a", "a/inner", "b", "c", "d"]) await home.aht("tag", home.mkdir(`code/${name}`), "--apply");
  await home.swap("code/a", "code/b");
  await home.rename("code/c", "code/unrelated");
  const context = home.context();
  const found = detect(context, loadState(context), { projects: [], places: [home.path("code/a")] });
  assert.deepEqual(found.moves.map(({ to }) => to), ["code/b", "code/b/inner", "code/a"].map((to) => home.path(to)));
  assert.deepEqual([found.present, found.missing], [[], []]);
});

Deno.test({ name: "when watches run out, the watcher says so and polls", ...linux, sanitizeOps: false }, async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "otter17");
  await home.aht("adopt", "--apply");
  await home.aht("config", "--set", "move_policy=apply", "backup_enabled=false");
  const { dlopen } = Deno;
  let report;
  Deno.dlopen = () => assert.fail("OS file watch limit reached");
  const watchRun = new WatchRun(home.context(), (facts) => report = facts);
  try {
    await until(() => report?.ready, "the first look");
    assert.match(report.polling, /limit reached/);
    await home.rename("code/a", "code/b");
    await until(() => home.prompts("claude", "code/b").length > 0, "the relink");
  } finally {
    await watchRun.end();
    Deno.dlopen = dlopen;
  }
  assert.equal(home.read(".aht/aht.log").match(/WARN.*Polling.*limit reached/g).length, 1);
});

Deno.test("jobs run when due or after a change, never while nothing changes, and rest after a failure", async () => {
  await using home = fakeHome();
  let now = 0, due = false;
  const ran = [], context = Object.assign(home.context(), { now: () => now });
  const runner = new JobRunner(context, new AbortController().signal, [
    { name: "timed", isDue: () => due, run: () => Promise.reject(new Error(`disk full ${ran.push("timed")}`)) },
    { name: "index", afterStoreChangeMs: 100, run: () => Promise.resolve(ran.push("index")) },
  ]);
  const at = (time) => (now = time, runner.runDue().then(() => ran.splice(0)));
  assert.deepEqual(await at(1000), []);
  runner.storesChanged();
  assert.deepEqual(await at(1050), []);
  runner.storesChanged();
  assert.deepEqual(await at(1100), ["index"]);
  due = true;
  assert.deepEqual(await at(5000), ["timed"]);
  assert.deepEqual(await at(6000), []);
  assert.deepEqual(await at(1e6), ["timed"]);
  assert.match(home.read(".aht/aht.log"), /The timed failed: disk full/);
});

Deno.test({ name: "only a pressed button is an answer, and a path is only ever text", ...posix }, async () => {
  await using home = fakeHome();
  const question = { title: "Moved?", details: [`~/<b>"$(x)\\n`], yes: "Relink", no: "Not now" };
  const ask = (name, program, script, signal = new AbortController().signal) => {
    home.write(`../${program}/${program}`, `#!/bin/sh\nprintf '%s\\n' "$@" >${home.path("args")}\n${script}`, {
      mode: 0o755,
    });
    return askByDialog(
      { platform: { name }, env: { DISPLAY: ":none", PATH: home.path("..", program) } },
      question,
      signal,
    );
  };
  for (
    const [name, program, yes, no, neither, text] of [
      ["linux", "zenity", "exit 0", "echo Not now; exit 1", "exit 1", question.details[0]],
      ["linux", "kdialog", "exit 0", "exit 1", "exit 2", `~/&#60;b&#62;"$(x)&#92;n`],
      ["macos", "osascript", "echo Relink", "echo Not now", "exit 1", `aht\nMoved?\n\n${question.details[0]}\n`],
    ]
  ) {
    for (const [script, answer] of [[yes, true], [no, false], [neither, undefined]]) {
      assert.equal(await ask(name, program, script), answer, `${program}: ${script}`);
    }
    assert.ok(home.read("args").includes(text), home.read("args"));
    assert.equal(await ask(name, program, "exec /bin/sleep 60", AbortSignal.timeout(20)), undefined);
  }
  assert.equal(await askByDialog({ platform: { name: "linux" }, env: {} }, question, AbortSignal.abort()), null);
});

Deno.test("aht runs itself as the executable, the bundle or the source", () => {
  assert.deepEqual(selfCommand(["sync"], { kind: "compiled", main: "/opt/aht" }), ["/opt/aht", "sync"]);
  const bundled = selfCommand(["sync"], { kind: "portable", main: "/opt/lib/main.js" });
  assert.deepEqual([bundled[0], ...bundled.slice(-2)], [Deno.execPath(), "/opt/lib/main.js", "sync"]);
  const [program, ...args] = selfCommand(["version"]);
  assert.match(new TextDecoder().decode(new Deno.Command(program, { args }).outputSync().stdout), /^aht \d/);
});

Deno.test(
  { name: "after sleep the watcher looks everywhere, also where it has no watch", sanitizeOps: false },
  async () => {
    await using home = fakeHome();
    await home.aht("tag", home.mkdir("code/a"), "--apply");
    await home.aht("config", "--set", "backup_enabled=false");
    home.mkdir("code/old/deep");
    let ready = false, slept = 0;
    const context = Object.assign(home.context(), { now: () => Date.now() + slept });
    const watchRun = new WatchRun(context, (facts) => ready = facts.ready, 20);
    try {
      await until(() => ready, "the first look");
      home.copy("code/a", "code/old/deep/twin");
      slept = 3_600_000;
      await until(async () => (await home.aht("status")).undecided_copies.length === 1, "the copy to be found");
    } finally {
      await watchRun.end();
    }
  },
);
