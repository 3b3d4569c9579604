import assert from "node:assert/strict";
import { AGENTS } from "../../src/agents/mod.ts";
import { withHook } from "../../src/features/setup/hook_edits.ts";
import { hookProblem } from "../../src/features/setup/hook_problems.ts";
import { launcherOf } from "../../src/features/setup/installation.ts";
import { hookLine, launcherName, launcherScript } from "../../src/platform/launchers.ts";
import { fakeHome } from "../support/fake_home.ts";
import { WINDOWS } from "../support/system.ts";

/** The scratch home gets none of the tests' variables, so the launcher sets them, as a real one sets AHT_DENO. */
function install(home) {
  const { platform } = home.context();
  const variables = Object.fromEntries(Object.entries(home.env).filter(([name]) => name.startsWith("AHT_")));
  home.write(`.aht/bin/${launcherName(platform)}`, launcherScript(platform, home.program(), variables), {
    mode: 0o755,
  });
}

Deno.test("the self-test passes every step, and leaves the user's history alone", async () => {
  await using home = fakeHome();
  home.session("claude", "code/secret-plan", "otter17");
  install(home);
  const before = home.snapshot();
  const env = { CLAUDE_CONFIG_DIR: home.path(".claude") };
  const { code, out } = await home.run(["doctor", "--self-test", "--json"], { env });
  const report = JSON.parse(out);
  assert.deepEqual(report.steps.filter(({ status }) => status !== "passed"), []);
  assert.deepEqual([code, report.ok, report.installed, report.steps.length], [0, true, true, 8]);
  assert.deepEqual(home.snapshot(), before);
  assert.equal(home.exists(".aht/registry.json"), false);
});

Deno.test(
  { name: "a broken installation fails the self-test, with nothing private in the report", ignore: WINDOWS },
  async () => {
    await using home = fakeHome();
    const key = `ghp_${"a1B2c3".repeat(6)}`;
    const complaint =
      `${home.dir}/code is closed to maria in $HOME, token ${key}. exec: /Volumes/Acme Merger/aht: gone`;
    home.write(".aht/bin/aht", `#!/bin/sh\necho "${complaint}" >&2\nexit 9\n`, { mode: 0o755 });
    const { code, out } = await home.run(["doctor", "--self-test"], { env: { USER: "maria" } });
    assert.equal(code, 1);
    assert.match(out, /FAIL +the program runs +aht version ended with 9: <path> is closed to <user> in <scratch>/);
    assert.match(out, /exec: <path>: gone/);
    assert.match(out, /a hook relinks +not run/);
    assert.doesNotMatch(out, new RegExp(`maria|Acme|aht-test-|aht-self-test-|${key}`));
  },
);

/** A home after `aht install`, with Claude Code in use and no watcher wanted. */
async function installedHome() {
  const home = fakeHome();
  home.session("claude", "code/secret-plan", "otter17");
  home.write(".aht/config.json", { watcher_owner: "none" });
  await home.aht("install");
  return home;
}

Deno.test("the self-test fails when the launcher, a hook or the watcher of an installation is gone", async () => {
  await using home = await installedHome();
  const failures = async () => {
    const { code, out } = await home.run(["doctor", "--self-test", "--json"]);
    assert.equal(code, 1);
    assert.doesNotMatch(out, /aht-test-|secret-plan/);
    const failed = JSON.parse(out).steps.filter(({ status }) => status === "failed");
    return Object.fromEntries(failed.map(({ step, error }) => [step, error]));
  };
  home.remove(`.aht/bin/${launcherName(home.context().platform)}`);
  assert.deepEqual(Object.keys(await failures()), ["the program runs"]);

  home.write(".aht/config.json", {});
  home.write(".claude/settings.json", {});
  const found = await failures();
  assert.match(found["your agents call the hook"], /none for Claude Code/);
  assert.match(found["your watcher runs"], /not running/);

  home.write(".aht/config.json", "{ secret-plan");
  assert.match((await failures())["your watcher runs"], /cannot be read/);
});

Deno.test("a hook that names a program which is gone is found, however the path is quoted", async () => {
  await using home = fakeHome();
  const dataFolder = home.path("O'Brien’s $data/.aht");
  const context = { ...home.context(), dataFolder };
  const problemWith = (agent, program) => {
    const facts = agent.hooks;
    const path = home.path(`${agent.name}.hooks`);
    const entry = facts.entry((shell) => hookLine(context.platform, [program, "hook", "--agent", agent.name], shell));
    home.write(path, withHook({ facts, path }, "", entry));
    return hookProblem(context, { agent: agent.name, file: path, installed: true, superseded: false });
  };
  const name = launcherName(context.platform);
  home.write(`my programs/${name}`, "");
  for (const agent of AGENTS.filter(({ hooks }) => hooks)) {
    assert.equal(problemWith(agent, launcherOf(context)), undefined, agent.name);
    assert.equal(problemWith(agent, home.path("my programs", name)), undefined, agent.name);
    assert.equal(problemWith(agent, "aht"), undefined, agent.name);
    assert.match(problemWith(agent, home.path("old programs", name)), /is gone/, agent.name);
    assert.match(problemWith(agent, home.path("old home/.aht/bin", name)), /another aht/, agent.name);
  }
});

Deno.test({ name: "Ctrl-C during the self-test leaves no folder behind", ignore: WINDOWS }, async () => {
  await using home = fakeHome();
  home.write(".aht/bin/aht", "#!/bin/sh\nkill -INT $PPID\nexec /bin/sleep 30\n", { mode: 0o755 });
  const env = { TMPDIR: home.mkdir("tmp") };
  const { code, out } = await home.exec([...home.program(), "doctor", "--self-test"], { env });
  assert.equal(code, 1);
  assert.match(out, /It was interrupted/);
  assert.deepEqual([...Deno.readDirSync(env.TMPDIR)].filter(({ name }) => name.startsWith("aht-")), []);
});
