import assert from "node:assert/strict";
import { agentNamed } from "../../src/agents/mod.ts";
import { clearBadges, refreshBadges } from "../../src/features/badges/badges.ts";
import { GIT } from "../../src/features/badges/drawing.ts";
import { surfaces } from "../../src/platform/macos/folder_icons.ts";
import { git, pixelsOf } from "../badges/support.ts";
import { fakeHome } from "../support/fake_home.ts";
import { until } from "../support/home.ts";
import { startWatcher } from "../support/watcher.ts";

/** Starts a program in the home, and ends it with the stack. Gives the first line of its output, if it prints one. */
function start(stack, home, [program, ...args]) {
  const options = { args, env: home.env, clearEnv: true, stdin: "null", stdout: "piped", stderr: "null" };
  const child = new Deno.Command(program, options).spawn(), output = child.stdout.getReader();
  stack.defer(async () => (child.kill(), await output.cancel(), await child.status));
  return async () => new TextDecoder().decode((await output.read()).value).trim();
}

Deno.test("the watcher's emblems show in a real file manager, and follow first use and a move", async () => {
  await using stack = new AsyncDisposableStack();
  const home = fakeHome();
  Object.assign(home.env, { PATH: "/usr/bin:/bin", XDG_RUNTIME_DIR: home.mkdir(".run"), NO_AT_BRIDGE: "1" });
  home.env.DISPLAY = `:${await start(stack, home, ["Xvfb", "-displayfd", "1", "-screen", "0", "640x400x24"])()}`;
  const bus = ["dbus-daemon", "--session", "--nofork", "--print-address"];
  home.env.DBUS_SESSION_BUS_ADDRESS = await start(stack, home, bus)();
  const emblems = async (folder) =>
    (await home.exec(["gio", "info", "-a", "metadata::emblems", folder])).out.match(/emblems: \[(.*)\]/)?.[1];

  await home.session("claude", "code/paper", "hello");
  await git(home, "code/paper", "init", "-q");
  await home.aht("adopt", "--apply");
  await home.exec(["gio", "set", "-t", "stringv", "code/paper", "metadata::emblems", "emblem-favorite"]);
  home.write(".aht/config.json", { move_policy: "apply", debounce_seconds: 0.1 });
  {
    await using watcher = await startWatcher(home, { AHT_NO_NOTIFY: "1" });
    const shows = (folder, names) => watcher.until(async () => await emblems(folder) === names, `${folder}: ${names}`);
    await shows("code/paper", "emblem-favorite, aht-agent-claude, aht-git");
    await home.rename("code/paper", "code/thesis");
    await shows("code/thesis", "aht-agent-claude, aht-git");
    await home.session("codex", "code/thesis", "hello");
    await shows("code/thesis", "aht-agent-claude, aht-agent-codex, aht-git");
    home.mkdir("code/paper");
    await shows("code/paper", "emblem-favorite");
  }

  start(stack, home, ["thunar", home.path("code")]);
  await until(async () => {
    await home.exec(["import", "-window", "root", "PNG24:screen.png"]);
    const screen = Deno.readFileSync(home.path("screen.png"));
    return [agentNamed("claude").look, agentNamed("codex").look, GIT].every(({ color }) =>
      pixelsOf(screen, color) > 20
    );
  }, "the three emblems to be on the screen");

  await home.aht("icons", "--clear");
  assert.deepEqual([await emblems("code/thesis"), home.exists(".local/share/icons/hicolor")], [undefined, false]);
});

Deno.test("Finder's icons are set and cleared through a stand-in for AppKit, and git sees none of them", async () => {
  await using home = fakeHome();
  home.env.PATH = "/usr/bin:/bin";
  const library = home.path("appkit.so");
  const built = await home.exec(["cc", "-shared", "-fPIC", "-o", library, `${import.meta.dirname}/appkit_icons.c`]);
  assert.equal(built.code, 0, built.err);
  const scope = { surfaces: surfaces({ env: {} }, { runtime: library, appKit: library }) };

  await git(home, home.mkdir("code/paper"), "init", "-q");
  await git(home, "code/paper", "commit", "-q", "--allow-empty", "-m", "Begin");
  await git(home, "code/paper", "worktree", "add", "-q", "../branch");
  for (const folder of ["code/paper", "code/own", "code/later é"]) await home.session("claude", folder, "hello");
  await home.aht("adopt", "--apply");
  home.write("code/own/Icon\r", "mine");
  const before = home.snapshot("code"), { changes } = await refreshBadges(home.context(), scope);
  assert.deepEqual([changes.drawn.length, changes.left_alone, changes.failed], [3, [home.path("code/own")], []]);
  assert.ok(pixelsOf(Deno.readFileSync(home.path("code/paper/Icon\r")), agentNamed("claude").look.color) > 5000);
  for (const folder of ["code/paper", "code/branch"]) {
    assert.equal(await git(home, folder, "status", "--porcelain"), "");
  }

  home.copy("code/later é", "code/copy");
  home.write("code/later é/Icon\r", "chosen since");
  await clearBadges(home.context(), scope);
  assert.deepEqual([home.exists("code/copy/Icon\r"), home.read("code/later é/Icon\r")], [false, "chosen since"]);
  for (const path of ["code/copy", "code/later é/Icon\r"]) home.remove(path);
  const withoutIndex = (files) => Object.entries(files).filter(([name]) => !name.endsWith("/index"));
  assert.deepEqual(withoutIndex(home.snapshot("code")), withoutIndex(before));
});

Deno.test("a .directory that git tracks is left alone", async () => {
  await using home = fakeHome();
  Object.assign(home.env, { PATH: "/usr/bin:/bin", XDG_CURRENT_DESKTOP: "KDE" });
  home.write("code/paper/.directory", "[Dolphin]\nViewMode=1\n");
  for (const command of ["init -q", "add .", "commit -qm Begin"]) await git(home, "code/paper", ...command.split(" "));
  assert.deepEqual((await home.aht("icons", "--refresh")).changes.left_alone, [home.path("code/paper")]);
  assert.equal(await git(home, "code/paper", "status", "--porcelain"), "");
});
