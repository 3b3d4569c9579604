import assert from "node:assert/strict";
import { launcherName, launcherScript } from "../../src/platform/launchers.ts";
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
    const complaint = `${home.dir}/code is closed to maria in $HOME, token ${key}`;
    home.write(".aht/bin/aht", `#!/bin/sh\necho "${complaint}" >&2\nexit 9\n`, { mode: 0o755 });
    const { code, out } = await home.run(["doctor", "--self-test"], { env: { USER: "maria" } });
    assert.equal(code, 1);
    assert.match(out, /FAIL +the program runs +aht version ended with 9: ~\/code is closed to <user> in <scratch>/);
    assert.match(out, /a hook relinks +not run/);
    assert.doesNotMatch(out, new RegExp(`maria|aht-test-|aht-self-test-|${key}`));
  },
);
