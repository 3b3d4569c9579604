import assert from "node:assert/strict";
import { join } from "node:path";
import { watchChanges } from "../../src/platform/changes.ts";
import { systemOutput } from "../../src/platform/windows/system_output.ts";
import { fakeHome } from "../support/fake_home.ts";
import { until } from "../support/home.ts";
import { startWatcher } from "../support/watcher.ts";

Deno.test("change notifications tell of a new folder and of a rename, and a missing folder cannot be watched", async () => {
  await using home = fakeHome();
  const heard = [];
  const listener = { unknown: () => heard.push("change"), failed: (reason) => heard.push(reason) };
  assert.throws(
    () => watchChanges(home.context(), [home.path("code")], { deep: false }, listener),
    /cannot be watched/,
  );
  using _watch = watchChanges(home.context(), [home.mkdir("code")], { deep: false }, listener);
  for (const change of [() => home.mkdir("code/a"), () => home.rename("code/a", "code/b")]) {
    heard.length = 0;
    await change();
    assert.equal(await until(() => heard[0], "a notification"), "change");
  }
});

Deno.test("the watcher follows a rename by notifications, without polling", async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "otter");
  await home.aht("adopt", "--apply");
  home.write(".aht/config.json", { move_policy: "apply" });
  await using watcher = await startWatcher(home);
  await home.rename("code/a", "code/b");
  await watcher.until(() => home.prompts("claude", "code/b").length > 0, "the relink");
  assert.equal(home.json(".aht/run/watcher.json").polling, undefined);
});

// No temporary home replaces the registry. The tests that write to it share this file, so that they run in turn.
const sandboxed = { ignore: !Deno.env.get("AHT_TEST_SANDBOX") };

Deno.test("install writes the Run key and a launcher that works, and uninstall takes them out", sandboxed, async () => {
  await using home = fakeHome();
  const system = join(home.env.SystemRoot, "system32");
  Object.assign(home.env, { PATH: `${home.env.PATH};${system}`, AHT_NO_BACKUP: "1" });
  home.session("claude", "code/a", "otter");
  const runKey = () =>
    /aht-watcher\s+REG_SZ\s+(.*)/.exec(
      systemOutput(join(system, "reg.exe"), "query", "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run"),
    )?.[1];
  const launcher = home.path(".aht/bin/aht.cmd");
  const forGitBash = "AppData/Local/Microsoft/WindowsApps/aht";
  try {
    await home.aht("install");
    assert.equal(runKey(), `"${launcher}" watch --detach`);
    assert.equal((await home.aht("status")).watcher.running, true);
    const { code, out, err } = await home.exec([join(system, "cmd.exe"), "/c", launcher, "projects", "--json"]);
    assert.equal(code, 0, err);
    assert.ok(JSON.parse(out).projects);
    assert.match(home.json(".claude/settings.json").hooks.SessionStart[0].hooks[0].command, /\/aht\.cmd hook/);
    assert.match(home.read(forGitBash), /^#!\/bin\/sh\n[^\r\\]*\nexec [^\r\\]*deno\.exe[^\r\\]* "\$@"\n$/);
  } finally {
    await home.aht("uninstall");
  }
  assert.deepEqual([runKey(), home.exists(launcher), home.exists(forGitBash)], [undefined, false, false]);
  assert.equal((await home.aht("status")).watcher.running, false);
});

Deno.test("install adds Explorer's menu, and uninstall takes it out", sandboxed, async () => {
  await using home = fakeHome();
  Object.assign(home.env, { PATH: "C:\\windows\\system32", PATHEXT: ".exe", SystemRoot: "C:\\windows" });
  home.write(".aht/config.json", { watcher_owner: "none" });
  const key = "HKCU\\Software\\Classes\\Directory\\shell\\aht",
    query = () => home.exec(["reg.exe", "query", key, "/s"]);
  await home.aht("install");
  assert.match((await query()).out, /"folder-action" "track" "--" "%V"/);
  await home.aht("uninstall");
  assert.notEqual((await query()).code, 0);
});
