import assert from "node:assert/strict";
import { fakeHome } from "../support/fake_home.ts";
import { until } from "../support/home.ts";
import { startWatcher } from "../support/watcher.ts";
import { loginPath } from "../../src/platform/login_path.ts";

const PATH = "/usr/bin:/bin:/usr/sbin:/sbin";

Deno.test("a start by launchd gets the PATH of the user's shell, and one from a terminal keeps its own", async () => {
  await using home = fakeHome();
  home.write(".bash_profile", 'echo Welcome; PATH="$HOME/.nvm/bin:.:$PATH"\n');
  const env = { ...home.env, PATH, SHELL: "/bin/bash" };
  const folders = (await loginPath(env)).split(":");
  assert.deepEqual([folders[0], folders.includes("."), folders.includes("/usr/sbin")], [
    home.path(".nvm/bin"),
    false,
    true,
  ]);
  assert.match(await loginPath({ ...env, SHELL: "/bin/false" }), /\/\.local\/bin:\/opt\/homebrew\/bin/);
  assert.equal(await loginPath({ ...env, PATH: `/opt/mine:${PATH}` }), undefined);
});

Deno.test("a watcher that launchd has started finds a program that only the user's shell knows", async () => {
  await using home = fakeHome();
  home.write(".bash_profile", 'PATH="$HOME/tools:$PATH"\n');
  home.write("tools/osascript", '#!/bin/sh\n: >"$HOME/asked"\necho Relink\n', { mode: 0o755 });
  home.session("claude", "code/paper", "otter17");
  await home.aht("adopt", "--apply");
  await home.aht("config", "--set", "move_policy=ask");
  await using _watcher = await startWatcher(home, { PATH, SHELL: "/bin/bash" });
  await home.rename("code/paper", "code/thesis");
  await until(() => home.exists("asked"), "the question");
});

const PYTHON = "/Library/Frameworks/Python.framework/Versions/3.13/Resources/Python.app/Contents/MacOS/Python";

for (
  const [agent, args] of [
    ["kimi", ["Kimi Code"]],
    ["kimi", [PYTHON, "/Users/me/.local/bin/kimi"]],
    ["gemini", ["/Users/me/Library/Application Support/fnm/node", "/Users/me/Library/Application Support/fnm/gemini"]],
  ]
) {
  Deno.test(`a relink waits for ${agent} that runs as ${args[0]}`, async () => {
    await using home = fakeHome();
    home.session(agent, "code/paper", "otter17");
    await home.aht("adopt", "--apply");
    await home.rename("code/paper", "code/thèse 🪿");
    const end = home.addProcess({ args, cwd: home.path("code/thèse 🪿") });
    await home.run(["reconcile", "--apply"]);
    assert.deepEqual(home.prompts(agent, "code/thèse 🪿"), []);
    end();
    await home.aht("reconcile", "--apply");
    assert.deepEqual(home.prompts(agent, "code/thèse 🪿"), ["otter17"]);
  });
}

Deno.test("install enables a label that was disabled, and starts the watcher itself where nobody is at the screen", async () => {
  await using home = fakeHome();
  home.env.AHT_NO_BACKUP = "1";
  const launchctl = (body) => home.write("../bin/launchctl", `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  try {
    launchctl('echo "Could not find domain for user gui: 501" >&2; exit 112');
    await home.aht("install");
    assert.equal((await home.aht("status")).watcher.running, true);
    assert.match(home.read("Library/LaunchAgents/com.aht.watcher.plist"), /MaterializeDatalessFiles<\/key><true/);
    await home.aht("watch", "--stop");
    launchctl(`case $1 in
      enable) : >"$HOME/enabled";;
      bootstrap) [ -e "$HOME/enabled" ] || exit 5; "$HOME/.aht/bin/aht" watch --detach && : >"$HOME/loaded";;
    esac`);
    await home.aht("install");
    assert.deepEqual([home.exists("loaded"), (await home.aht("status")).watcher.running], [true, true]);
  } finally {
    await home.aht("watch", "--stop");
  }
});
