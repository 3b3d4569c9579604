import assert from "node:assert/strict";
import { join } from "node:path";
import { list } from "../../src/base/files.ts";
import { holding } from "../insight/support.ts";
import { fakeHome } from "../support/fake_home.ts";
import { until } from "../support/home.ts";
import { posixTest, treeOf } from "../undo/support.ts";

async function setUp(home, scripts) {
  for (const name of ["a.txt", "b.txt", "c.txt", "node_modules/m.js", ".git/HEAD"]) {
    home.write(`code/p/${name}`, "first\n");
  }
  for (const [name, script] of Object.entries(scripts)) {
    home.write(`../bin/${name}`, `#!/bin/sh\nPATH=/bin:/usr/bin\n${script}\n`, { mode: 0o755 });
  }
  await home.aht("tag", "code/p", "--apply");
  await home.aht("config", "--set", "second_opinion=true");
  return home.path("code/p");
}

posixTest("two agents work in copies, and one's changes are taken, also after a move", async () => {
  await using home = fakeHome();
  const p = await setUp(home, {
    claude: 'echo claude >a.txt; echo same >inward; rm c.txt; mkdir new; echo x >new/x; echo "$@"; ls -A',
    kimi: "mkdir venv; echo kimi >a.txt; echo same >b.txt; echo out of tokens >&2; exit 1",
  });
  Deno.symlinkSync(join(p, "b.txt"), join(p, "inward"));
  home.write("code/p/.claude/.project-id", home.read("code/p/.aht/.project-id"));
  home.env.CODEX_HOME = join(p, "codex");
  home.write("code/p/codex/auth.json", "key");
  const before = treeOf(p);
  const { code, out, err } = await home.run(["second-opinion", p, "--task=-fix $it", "--json"]);
  const { id, runs, same, different, complete, outcome } = JSON.parse(out);
  assert.equal(outcome, "partly done");
  assert.deepEqual([code, complete, runs[1].left_out], [1, false, [{ name: "venv", reason: "rebuildable" }]]);
  assert.match(err, /Not in the copies \(usually rebuilt.*\): node_modules\./);
  assert.deepEqual(treeOf(p), before);
  assert.deepEqual([runs.map(({ state }) => state), same, different], [["done", "failed"], ["b.txt"], ["a.txt"]]);
  assert.match(
    runs[0].answer,
    /^--permission-mode acceptEdits -p -- -fix \$it\n.claude\n.git\na.txt\nb.txt\ncodex\ninward\nnew$/,
  );
  for (const name of [".claude", "codex"]) assert.deepEqual(list(join(runs[0].copy, name)), []);
  const shown = await home.shows("second-opinion", "--show", id, "--diff");
  assert.match(shown, /Claude Code: done[^]*\+claude[^]*Kimi Code: failed[^]*out of tokens[^]*differently: a\.txt/);

  home.session("claude", runs[0].copy, "fix it");
  await home.aht("adopt", "--apply");
  const { copies, news } = await home.aht("reconcile", "--roots", home.dir, runs[0].copy);
  assert.deepEqual([copies, news, (await home.aht("projects")).projects.length], [[], [], 1]);

  await home.rename("code/p", "code/q");
  await home.aht("reconcile", "--apply");
  home.write("code/q/mine.txt", "meanwhile");
  const take = ["second-opinion", "--take", id, "--from", "claude"], q = home.path("code/q"), moved = treeOf(q);
  assert.equal((await home.aht(...take)).applied, false);
  const { operation } = await home.aht(...take, "--apply");
  assert.deepEqual(["a.txt", "b.txt", "new/x", "mine.txt"].map((name) => home.read(join(q, name))), [
    "claude\n",
    "same\n",
    "x\n",
    "meanwhile",
  ]);
  assert.ok(!home.exists("code/q/c.txt") && home.exists("code/q/node_modules/m.js"));
  await home.aht("second-opinion", "--discard", id);
  assert.deepEqual([list(home.path(".aht/second-opinions")), await home.aht("second-opinion")], [[], { opinions: [] }]);
  await home.aht("rollback", operation, "--apply");
  assert.deepEqual(treeOf(q), moved);
});

posixTest("a take is refused if one of its files has changed meanwhile", async () => {
  await using home = fakeHome();
  const p = await setUp(home, { claude: "echo claude >a.txt; echo claude >b.txt; rm c.txt", codex: "" });
  const { id } = await home.aht("second-opinion", p, "--task", "fix", "--agents", "claude,codex");
  for (const name of ["a.txt", "c.txt"]) home.write(join(p, name), "mine\n");
  const before = treeOf(p),
    { code, out } = await home.run(["second-opinion", "--take", id, "--from", "claude", "--apply"]);
  assert.deepEqual([code, treeOf(p)], [3, before]);
  assert.match(out, /meanwhile: a\.txt, c\.txt/);
  assert.match(await home.shows("second-opinion", "--list"), /~\/code\/p +claude done, codex done +fix/);
});

posixTest("no agent is started when it is off, or on bad input", async () => {
  await using home = fakeHome();
  const p = await setUp(home, { claude: "touch ~/ran", kimi: "touch ~/ran" });
  const codeOf = async (...flags) => (await home.run(["second-opinion", p, ...flags])).code;
  for (const agents of ["claude", "claude,claude", "claude,nobody"]) {
    assert.equal(await codeOf("--task", "x", "--agents", agents), 2);
  }
  for (const flags of [["--task", " "], ["--discard", ".."], ["--take", "1"], ["--task", "x", "--list"]]) {
    assert.equal(await codeOf(...flags), 2, flags.join(" "));
  }
  assert.equal(await codeOf("--task", "x", "--agents", "claude,codex"), 3);
  for (const settings of [["checkpoint_max_files=1"], ["checkpoint_max_files=9", "second_opinion=false"]]) {
    await home.aht("config", "--set", ...settings);
    assert.equal(await codeOf("--task", "x"), 3);
  }
  assert.deepEqual([home.exists("ran"), list(home.path(".aht/second-opinions"))], [false, []]);
});

posixTest("a stop ends the agent that is still at work, and keeps both copies", async () => {
  await using home = fakeHome();
  const p = await setUp(home, { claude: "echo claude >a.txt", kimi: "echo kimi >a.txt; : >~/begun; exec sleep 600" });
  const asked = home.run(["second-opinion", p, "--task=fix", "--json"]);
  const { id } = await until(async () => {
    const [opinion] = (await home.aht("second-opinion", "--list")).opinions;
    return home.exists("begun") && opinion.runs[0].state === "done" && opinion;
  }, "one agent to be at work");
  const { stopped, outcome } = await home.aht("second-opinion", "--stop", id);
  assert.deepEqual([stopped, outcome], [["kimi-code"], "done"]);
  const { runs } = JSON.parse((await asked).out);
  assert.deepEqual(runs.map(({ state, changes }) => [state, changes.length]), [["done", 1], ["stopped", 1]]);
  assert.equal((await home.aht("second-opinion", "--stop", id)).outcome, "nothing to do");
});

posixTest("the plan of a task starts no agent, and names each that runs commands unasked", async () => {
  await using home = fakeHome();
  const p = await setUp(home, { claude: "exit 1", pi: "exit 1" });
  const words = ["second-opinion", p, "--task", "fix", "--agents", "claude,pi"];
  const shown = await home.shows(...words, "--dry-run");
  assert.deepEqual(shown.match(/^.* runs shell commands without asking/gim)?.length, 1);
  const { agents, plan_id } = await home.aht(...words, "--dry-run");
  assert.deepEqual(agents.map(({ runs_commands_unasked }) => runs_commands_unasked), [false, true]);
  assert.ok(!home.exists(".aht/second-opinions"));
  const { code, out } = await home.run([...words, "--plan-id", plan_id, "--json"]);
  assert.deepEqual([code, JSON.parse(out).outcome], [1, "failed"]);
});

posixTest("the plan of a take is another once a file in it has been saved, on either side", async () => {
  await using home = fakeHome();
  const p = await setUp(home, { claude: "echo claude >a.txt", codex: "" });
  const { id, runs } = await home.aht("second-opinion", p, "--task", "fix", "--agents", "claude,codex");
  const take = ["second-opinion", "--take", id, "--from", "claude"];
  const planId = async () => (await home.aht(...take)).plan_id;
  const first = await planId();
  home.write(join(p, "b.txt"), "not in the plan");
  assert.equal(await planId(), first);
  Deno.utimeSync(join(p, "a.txt"), 1, 1);
  const second = await planId();
  assert.notEqual(second, first);
  home.write(join(runs[0].copy, "a.txt"), "not what was shown");
  assert.equal((await home.run([...take, "--apply", "--plan-id", second])).code, 3);
  assert.equal((await home.aht(...take, "--apply", "--plan-id", await planId())).outcome, "done");
  assert.equal((await home.aht(...take, "--apply")).outcome, "nothing to do");
});

posixTest("the sessions in the copies are as private as their project, and are deleted with it", async () => {
  await using home = fakeHome();
  const p = await setUp(home, { claude: "echo one", kimi: "echo two" });
  const ask = async () => {
    const { id, runs } = await home.aht("second-opinion", p, "--task", "fix it");
    home.session("claude", runs[0].copy, "remember otter17");
    await home.aht("backup");
    return id;
  };
  await ask();
  assert.equal((await home.aht("search", "otter17")).hits.length, 1);
  await home.aht("private", p, "--apply");
  await ask();
  assert.deepEqual((await home.aht("search", "otter17")).hits, []);
  assert.deepEqual(holding(home, "otter17", ".aht"), []);
  await home.aht("delete", "--project", p, "--apply");
  assert.deepEqual(holding(home, "otter17"), []);
});

posixTest("the one line that a failing agent prints is its reason, and more is its answer", async () => {
  await using home = fakeHome();
  const p = await setUp(home, { claude: "echo 'API Error (429)'; exit 1", pi: "echo half; echo done; exit 1" });
  const { out } = await home.run(["second-opinion", p, "--task", "fix", "--agents", "claude,pi", "--json"]);
  assert.deepEqual(JSON.parse(out).runs.map(({ answer, error }) => [answer, error]), [
    ["", "API Error (429)"],
    ["half\ndone", "It ended with code 1."],
  ]);
});
