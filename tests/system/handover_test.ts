import assert from "node:assert/strict";
import { contents, HERE, installClaude, ODD_NAMES, shape, THERE, writeAll } from "../handover/support.ts";
import { fakeHome } from "../support/fake_home.ts";
import { PROGRAM, until } from "../support/home.ts";
import { linkBySsh } from "../support/ssh_machine.ts";

function systemTest(name, body) {
  Deno.test({ name, sanitizeOps: false, sanitizeResources: false }, async () => {
    const home = fakeHome(), far = fakeHome(), line = await linkBySsh(home, far);
    const git = async (machine, folder, ...args) => {
      const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
      const { code, out, err } = await machine.exec(["/usr/bin/git", ...identity, ...args], { cwd: folder });
      assert.equal(code, 0, `git ${args.join(" ")}\n${out}${err}`);
      return out.trim();
    };
    await body({
      home,
      far,
      line,
      git,
      send: (...flags) => home.aht("handover", HERE, "--apply", "--no-start", "--path", THERE, ...flags),
      takeBack: (...flags) => home.aht("reclaim", HERE, "--apply", ...flags),
      async commit(machine, folder, files) {
        writeAll(machine, folder, files);
        await git(machine, folder, "add", "-f", "--", ...Object.keys(files));
        await git(machine, folder, "commit", "-qm", Object.keys(files).join());
      },
    });
  });
}

systemTest(
  "odd names, modes and links go there and back intact, over one connection each way",
  async ({ home, far, line, takeBack }) => {
    const there = `-it's "a" [dir]*\n$HOME 😀`, files = Object.fromEntries(ODD_NAMES.map((name) => [name, name]));
    assert.deepEqual((await home.run(["remote", "check"])).out.match(/✗ +\w+/g), ["✗  agents"]);
    const id = home.session("claude", HERE, "one");
    writeAll(home, HERE, { ...files, "to-file/f": "", "to-folder": "" });
    home.mkdir(`${HERE}/empty`);
    Deno.chmodSync(home.path(HERE, "a b"), 0o751);
    Deno.symlinkSync("../no\nwhere", home.path(HERE, "link"));
    await home.aht("handover", HERE, "--apply", "--no-start", `--path=${there}`);
    assert.deepEqual(shape(far, there), shape(home, HERE));

    far.carryOn("claude", there, id, "two");
    writeAll(far, `${there}/new`, files);
    writeAll(far, there, { "two\nlines": "changed", "-rf": null });
    Deno.chmodSync(far.path(there, "#x"), 0o700);
    Deno.symlinkSync("/etc", far.path(there, "new/link"));
    await takeBack();
    assert.deepEqual([shape(home, HERE), home.prompts("claude", HERE)], [shape(far, there), ["one", "two"]]);
    assert.equal(line.connections(), 3);

    writeAll(home, HERE, { "to-file": null, "to-folder": null, link: null, "😀": null });
    writeAll(home, HERE, { "to-file": "now", "to-folder/f": "now", "link/f": "now" });
    await home.aht("handover", HERE, "--apply", "--no-start");
    assert.deepEqual(shape(far, there), shape(home, HERE));
  },
);

systemTest("a line that goes dead in the middle of a file loses nothing", async ({ home, far, line, send }) => {
  const noise = () =>
    new Uint8Array(Array.from({ length: 30 }, () => [...crypto.getRandomValues(new Uint8Array(65536))]).flat());
  writeAll(home, HERE, { a: "a", big: noise(), z: "z" });
  for (const bytes of [2000, 700_000]) {
    line.cutAfter(bytes);
    assert.equal((await home.run(["handover", HERE, "--apply", "--no-start", "--path", THERE])).code, 1);
    assert.ok(!far.exists(`${THERE}/big`));
    assert.equal((await home.aht("projects")).projects[0].away, null);
  }
  line.cutAfter(undefined);
  await send();
  assert.deepEqual(shape(far, THERE), shape(home, HERE));
});

systemTest(
  "the session runs in tmux, attach shows it, and --stop ends it only when idle",
  async ({ home, far, takeBack }) => {
    const id = home.session("claude", HERE, "one");
    installClaude(far, "2.1.358", `echo $$ >"$HOME/pid"; echo "ready in $PWD"; while :; do sleep 1; done`);
    await home.aht("handover", HERE, "--apply", "--path", THERE, "--task", "go");
    const tmux = (...args) =>
      home.exec(["/usr/bin/tmux", "-S", home.path("socket"), ...args], { env: { TERM: "xterm" } });
    await tmux("new", "-d", "-x", "150", "-c", home.path(HERE), "env", "-u", "TMUX", "TERM=xterm", PROGRAM, "attach");
    const screen = async () => (await tmux("capture-pane", "-p")).out;
    await until(async () => (await screen()).includes(`ready in ${far.path(THERE)}`), screen);
    await tmux("kill-server");

    const pid = Number(far.read("pid")),
      state = (status) => far.write(`.claude/sessions/${pid}.json`, { pid, sessionId: id, status });
    state("busy");
    assert.match(
      (await home.run(["reclaim", HERE, "--apply", "--stop"])).out,
      /session is open on box \(process \d+, working\)/,
    );
    state("idle");
    assert.equal((await takeBack("--stop")).stopped, 1);
    await until(() => !far.exists(`/proc/${pid}`), "the session to end");
  },
);

systemTest(
  "git stays valid, with both sides' commits, and what it tracks travels",
  async ({ home, far, git, commit, send, takeBack }) => {
    await git(home, ".", "init", "-qb", "main", HERE);
    await commit(home, HERE, { base: "1", "lib/node_modules/patched.js": "1", ".gitignore": "node_modules\n" });
    await git(home, HERE, "branch", "venv");
    writeAll(home, HERE, { "node_modules/x.js": "1" });
    assert.deepEqual((await send()).left_behind, ["node_modules"]);
    assert.deepEqual([await git(far, THERE, "status", "--short"), await git(far, THERE, "branch")], [
      "",
      "* main\n  venv",
    ]);

    // Something that is no commit happens here, as an editor's fetch does: the branch follows the other machine.
    await git(home, HERE, "update-ref", "refs/remotes/origin/main", "HEAD");
    await commit(far, THERE, { first: "there", "venv/tracked": "there" });
    await git(far, THERE, "gc", "-q");
    await takeBack();
    assert.deepEqual([await git(home, HERE, "status", "--short"), await git(home, HERE, "log", "--format=%s", "-1")], [
      "",
      "first,venv/tracked",
    ]);

    await send();
    await commit(home, HERE, { ours: "here" });
    await git(home, HERE, "gc", "-q");
    await commit(far, THERE, { theirs: "there" });
    writeAll(far, THERE, { base: "stashed" });
    await git(far, THERE, "stash", "-q");
    await git(far, THERE, "gc", "-q");
    assert.match((await takeBack()).warnings.join(), /main-from-box/);
    await git(home, HERE, "fsck", "--full", "--strict");
    const tips = await Promise.all(
      ["main", "main-from-box"].map((branch) => git(home, HERE, "log", "--format=%s", "-1", branch)),
    );
    assert.deepEqual([tips, await git(home, HERE, "show", "stash:base")], [["ours", "theirs"], "stashed"]);
    assert.equal(contents(home, `${HERE}/node_modules`)["x.js"], "1");
    await send();
    await git(far, THERE, "fsck", "--full", "--strict");
  },
);

systemTest("a dry run is not blocked by another that is reading the folder", async ({ home, far }) => {
  for (const machine of [home, far]) writeAll(machine, HERE, { a: "a" });
  const holdOnce = 'mkdir ~/held 2>/dev/null && until [ -e ~/go ]; do sleep 0.05; done; exec /usr/bin/find "$@"';
  far.write("../bin/find", `#!/bin/sh\n${holdOnce}\n`, { mode: 0o755 });
  // Scripts there get sshd's PATH, which lacks the stand-in.
  home.write("../bin/ssh", home.read("../bin/ssh").replace("exec", `(echo PATH=${far.env.PATH}:/usr/bin:/bin; cat) |`));
  const options = { cwd: HERE, env: { AHT_PROCESS_TABLE: "" } };
  const blockers = async () => JSON.parse((await home.run(["handover", "--no-start", "--json"], options)).out).blockers;
  const first = blockers();
  await until(() => far.exists("held"), "the first run");
  const second = await blockers();
  far.write("go", "");
  assert.deepEqual([await first, second], [[], []]);
});

systemTest("the watcher keeps a mirror and the off-site backups up to date", async ({ home, far }) => {
  home.session("claude", HERE, "one");
  writeAll(home, HERE, { a: "1" });
  await home.aht("config", "--set", "offsite_backup=box", "mirror_interval_minutes=1");
  await home.aht("mirror", HERE, "--on");
  writeAll(home, HERE, { a: "2" });
  const registry = home.json(".aht/registry.json");
  for (const { mirror } of Object.values(registry.projects)) mirror.tried_at -= 60;
  home.write(".aht/registry.json", registry);
  const watcher = new Deno.Command(PROGRAM, { args: ["watch"], env: home.env, clearEnv: true, stdout: "null" }).spawn();
  const log = () => home.shows("logs"), sent = ".aht/handover/offsite.json";
  await until(() => far.read(`${HERE}/a`) === "2" && home.exists(sent) && home.json(sent).sent_at, log, 120_000);
  watcher.kill();
  await watcher.status;

  home.remove(".aht/backups");
  home.remove(".claude");
  await home.aht("backup", "--fetch-offsite");
  await home.aht("restore", HERE, "--apply");
  assert.deepEqual(home.prompts("claude", HERE), ["one"]);
});
