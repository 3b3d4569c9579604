import assert from "node:assert/strict";
import { fakeHome } from "../support/fake_home.ts";

const bash = (name, fn) => Deno.test({ name, ignore: Deno.build.os === "windows" }, fn);

bash("the wrapper relinks first, passes everything through, and starts the agent when aht is broken", async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "otter17");
  await home.aht("adopt", "--apply");
  await home.rename("code/a", "code/b");
  home.write("../bin/claude", `#!/bin/sh\nread line; printf '[%s]' "$line" "$@" ~/.claude/projects/*-b; exit 7\n`, {
    mode: 0o755,
  });
  const script = (await home.run(["shell-init", "bash"])).out;
  assert.doesNotMatch(script, /codex/);
  const start = (script) =>
    home.exec(["/bin/bash", "-euc", `${script}\nclaude -c 'two words' '' '$x'`], {
      cwd: "code/b",
      input: "piped\n",
      env: { AHT_NO_BACKUP: "1", AHT_NO_CHECKPOINT: "1" },
    });
  const { code, out, err } = await start(script);
  assert.equal(code, 7);
  assert.match(out, /^\[piped\]\[-c\]\[two words\]\[\]\[\$x\]\[[^*]*-code-b\]$/);
  assert.match(err, /^aht: This project has moved from ~\/code\/a. 1 session relinked.\naht: aht rollback /);

  home.write(".aht/bin/aht", "#!/bin/sh\nread all; echo noise; exit 1\n", { mode: 0o755 });
  const withBroken = (await home.run(["shell-init", "bash"])).out;
  assert.equal((await start(withBroken)).out, out);
  home.remove(".aht/bin/aht");
  assert.equal((await start(withBroken)).out, out);
  assert.equal((await start(`claude() { echo own; }\n${script}`)).out, "own\n");
  assert.equal((await home.run(["shell-init", "csh"])).code, 2);
});

bash("the wrapper takes a checkpoint when the agent exits, in silence and with the agent's exit code", async () => {
  await using home = fakeHome();
  home.write("code/a/f", "0");
  await home.aht("tag", "code/a", "--apply");
  home.write("../bin/claude", "#!/bin/sh\nexit 7\n", { mode: 0o755 });
  const script = (await home.run(["shell-init", "bash"])).out;
  const { out, err } = await home.exec(["/bin/bash", "-uc", `${script}\nclaude; echo $?; _aht_run false; echo $?`], {
    cwd: "code/a",
    env: { AHT_NO_BACKUP: "1" },
  });
  assert.deepEqual([out, err], ["7\n1\n", ""]);
  const { checkpoints } = await home.aht("undo", "code/a", "--list");
  assert.deepEqual(checkpoints.map(({ cause }) => cause), ["end", "session", "end", "session"]);
});

bash("completion offers commands, flags and their values", async () => {
  await using home = fakeHome();
  const script = (await home.run(["completions", "bash"])).out;
  for (
    const [line, offered] of [
      ["unins", "uninstall"],
      ["help --a", "--all"],
      ["help unins", "uninstall"],
      ["setup --a", "--apply"],
      ["reconcile --moves d", "decline"],
      [
        "shell-init f",
        "fish",
      ],
    ]
  ) {
    const complete = `COMP_WORDS=(aht ${line}); COMP_CWORD=${line.split(" ").length}; _aht; echo "\${COMPREPLY[*]}"`;
    assert.equal((await home.exec(["/bin/bash", "-c", script + complete])).out, `${offered}\n`);
  }
});
