import assert from "node:assert/strict";
import { findProgram } from "../../src/base/programs.ts";
import { launcherScript } from "../../src/platform/launchers.ts";
import { startUpFiles } from "../../src/platform/start_up_files.ts";
import { fakeHome } from "../support/fake_home.ts";

const posix = (name, fn, ignore = false) => Deno.test({ name, ignore: ignore || Deno.build.os === "windows" }, fn);
const AGENT = `#!/bin/sh\nprintf '[%s]' "$@" ~/.claude/projects/*-b; exit 7\n`;

function homeWith(shell) {
  const home = fakeHome();
  Object.assign(home.env, { SHELL: shell, AHT_NO_BACKUP: "1", AHT_NO_CHECKPOINT: "1" });
  home.write(".aht/config.json", { watcher_owner: "none" });
  return home;
}

async function installAndMove(home) {
  home.session("claude", "code/a", "otter17");
  await home.aht("setup", "--apply");
  await home.rename("code/a", "code/b");
}

const SHELLS = {
  bash: [["-ic"], "claude -c 'two words'"],
  zsh: [["-ic"], "claude -c 'two words'"],
  fish: [["-ic"], "claude -c 'two words'"],
  pwsh: [["-Command"], "claude -c 'two words'; exit $LASTEXITCODE"],
};
for (const [name, [flags, line]] of Object.entries(SHELLS)) {
  const shell = findProgram(name, Deno.env.toObject());
  posix(`${name}: relinks before an agent that was installed later, and starts as ever once aht is gone`, async () => {
    await using home = homeWith(shell);
    home.env.PATH += ":/usr/bin:/bin";
    home.env.DOTNET_SYSTEM_GLOBALIZATION_INVARIANT = "1";
    await installAndMove(home);
    home.write("../bin/claude", AGENT, { mode: 0o755 });
    const start = () => home.exec([shell, ...flags, line], { cwd: "code/b" });
    const { code, out, err } = await start();
    assert.equal(code, 7, err);
    assert.match(out, /\[-c\]\[two words\]\[[^*]*-code-b\]/);
    await home.exec([shell, ...flags, line], { cwd: "code/b", env: { AHT_NO_CHECKPOINT: "" } });
    const { checkpoints } = await home.aht("undo", "code/b", "--list");
    assert.deepEqual(checkpoints.map(({ cause }) => cause), ["end", "session"]);
    for (const gone of [".aht/bin", ".aht"]) {
      home.remove(gone);
      const after = await start();
      assert.deepEqual([after.code, after.out], [7, out]);
      assert.doesNotMatch(after.err, /aht\b(?!-test)/);
    }
  }, !shell);
}

for (const name of ["bash", "zsh"]) {
  const shell = findProgram(name, Deno.env.toObject());
  for (const alias of ["'claude --mine'", "'~/local/claude --mine'", `'"$HOME/local/claude" --mine'`]) {
    posix(`${name}: the alias ${alias} keeps working, and aht looks first`, async () => {
      await using home = homeWith(shell);
      for (const path of ["../bin/claude", "local/claude"]) home.write(path, AGENT, { mode: 0o755 });
      home.write(`.${name}rc`, `set -u\nalias claude=${alias}\n`);
      await installAndMove(home);
      const { out } = await home.exec([shell, "-ic", `. ~/.${name}rc\neval 'true && claude -c'`], { cwd: "code/b" });
      assert.match(out, /^\[--mine\]\[-c\]\[[^*]*-code-b\]$/);
    }, !shell);
  }
}

posix("a login shell gets the functions, and sh can still read the profile", async () => {
  await using home = homeWith("/bin/bash");
  home.write("../bin/claude", AGENT, { mode: 0o755 });
  await installAndMove(home);
  const read = (shell) => home.exec([shell, "-c", ". ~/.profile; command -v _aht_before; echo end"]);
  assert.equal((await read("/bin/bash")).out, "_aht_before\nend\n");
  const { out, err } = await read("/bin/sh");
  assert.deepEqual([out.endsWith("end\n"), err], [true, ""]);
});

posix("start-up files as people keep them get one line, and are the same bytes after uninstall", async () => {
  for (const text of ["", "alias l=ls", "a=1\r\nb=2\r\n", "a=1\r\nb=2", "\uFEFF# mine\n\n\n", "# ends in \\\n"]) {
    await using home = homeWith("/bin/zsh");
    home.write("dotfiles/zshrc", text, { mode: 0o640 });
    Deno.symlinkSync("dotfiles/zshrc", home.path(".zshrc"));
    const before = home.snapshot();
    await home.aht("install");
    await home.aht("install");
    assert.equal(home.read("dotfiles/zshrc").match(/functions\.sh"; fi/g).length, 1);
    assert.equal(Deno.statSync(home.path(".zshrc")).mode & 0o777, 0o640);
    await home.aht("uninstall");
    assert.deepEqual(home.snapshot(), before);
    assert.ok(Deno.lstatSync(home.path(".zshrc")).isSymlink);
  }
});

posix("a start-up file that aht must not edit stays, and the user is given the line", async () => {
  const cases = [["a=1\n", 0o444, /read-only/], [new Uint8Array([35, 0xe9, 10]), 0o644, /UTF-8/], [
    "a \\",
    0o644,
    /middle/,
  ]];
  for (const [content, mode, reason] of cases) {
    await using home = homeWith("/bin/zsh");
    home.write(".zshrc", content, { mode });
    const before = home.snapshot()[".zshrc"];
    const { notes } = await home.aht("install");
    assert.match(notes.find((note) => note.includes('. "$HOME/.aht/shell/functions.sh"')), reason);
    assert.equal(home.snapshot()[".zshrc"], before);
    assert.match(await home.shows("doctor"), /~\/\.zshrc does not load them/);
  }
});

posix("shell_functions=false takes the functions out, and leaves the PATH line for uninstall", async () => {
  await using home = homeWith("/bin/zsh");
  await home.aht("install");
  await home.aht("config", "--set", "shell_functions=false");
  await home.aht("install");
  assert.match(home.read(".zshrc"), /^export PATH=.*\n$/);
  await home.aht("uninstall");
  assert.ok(!home.exists(".zshrc"));
});

Deno.test("each system's shells have their own start-up files", async () => {
  await using home = fakeHome();
  const files = (name, env = {}) =>
    startUpFiles({ platform: { name, documentFolders: () => [] }, home: home.dir, env })
      .map(({ path }) => path.slice(home.dir.length + 1).replaceAll("\\", "/"));
  assert.deepEqual([files("macos"), files("windows")], [[".zshrc"], []]);
  home.write(".bash_profile", "# not ~/.bashrc\n");
  assert.deepEqual(files("macos", { SHELL: "/bin/bash" }), [".bashrc", ".bash_profile"]);
  home.write(".bash_profile", ". ~/.bashrc\n");
  assert.deepEqual(files("macos", { SHELL: "/bin/bash" }), [".bashrc"]);
  home.write("Documents/WindowsPowerShell/Microsoft.PowerShell_profile.ps1", "");
  assert.deepEqual(files("windows"), ["Documents/WindowsPowerShell/Microsoft.PowerShell_profile.ps1"]);
});

posix("the launcher finds a program in the home folder under a new user name", async () => {
  await using home = fakeHome();
  home.write("it's mine/aht", '#!/bin/sh\necho "$0 $1 $AHT_DENO"\n', { mode: 0o755 });
  const script = launcherScript(
    { name: "linux" },
    [home.path("it's mine/aht")],
    { AHT_DENO: home.path("deno") },
    home.dir,
  );
  home.write("../launcher", script, { mode: 0o755 });
  const bob = home.path("../bob");
  const launch = async () =>
    (await home.exec([home.path("../launcher"), "x"], { cwd: "..", env: { HOME: bob, AHT_DENO: "" } })).out;
  assert.equal(await launch(), `${home.dir}/it's mine/aht x ${home.dir}/deno\n`);
  await home.rename(".", bob);
  assert.equal(await launch(), `${bob}/it's mine/aht x ${bob}/deno\n`);
});
