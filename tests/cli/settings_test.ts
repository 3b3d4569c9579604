import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { fakeHome } from "../support/fake_home.ts";

const CONFIG = ".aht/config.json";

Deno.test("a config saved with a BOM, CRLF, comments and a trailing comma works, and keeps them", async () => {
  await using home = fakeHome();
  home.write(
    CONFIG,
    '\uFEFF{\r\n  // mine\r\n  "move_policy": "apply",\r\n  "later_key": 1,\r\n  "log_level": null,\r\n}\r\n',
  );
  const { effective, sources, unknown } = await home.aht(
    "config",
    "--set",
    "scan_max_depth=3",
    "notifications=off",
    "extra_prune_dirs=a, b",
  );
  assert.deepEqual([
    effective.move_policy,
    effective.scan_max_depth,
    effective.notifications,
    effective.extra_prune_dirs,
  ], ["apply", 3, false, ["a", "b"]]);
  assert.deepEqual([sources.move_policy, sources.log_level, unknown], ["config", "default", ["later_key"]]);
  assert.match(
    Buffer.from(Deno.readFileSync(home.path(CONFIG))).toString(),
    /^\uFEFF\{\r\n {2}\/\/ mine\r\n[^]*"later_key": 1,\r\n/,
  );
  assert.equal((await home.aht("config", "--unset", "move_policy")).effective.move_policy, "ask-or-follow");
});

Deno.test("a value that is not allowed changes nothing, and the message says what is", async () => {
  await using home = fakeHome();
  const cases = {
    "move_policy=auto": /one of ask, apply/,
    "move_polcy=ask": /Did you mean move_policy/,
    "scan_max_depth=1,5": /whole number/,
    "backends=claud": /Did you mean claude/,
  };
  for (const [pair, message] of Object.entries(cases)) {
    const { code, err } = await home.run(["config", "--set", "log_level=warn", pair]);
    assert.deepEqual([code, home.exists(CONFIG)], [2, false]);
    assert.match(err, message);
  }
});

Deno.test("a broken config is named with its cause, and only --reset replaces it", async () => {
  await using home = fakeHome();
  const cases = [['{"move_policy": "never"}', /move_policy must be one of/], [
    '{\n "a": 1\n "b": 2}',
    /comma expected \(line 3, column 2\)/,
  ], ["[]", /JSON object/]];
  for (const [text, cause] of cases) {
    home.write(CONFIG, text);
    for (const args of [["status"], ["config", "--set", "log_level=warn"]]) {
      const { code, err } = await home.run(args);
      assert.deepEqual([code, err.includes(home.path(CONFIG)), home.read(CONFIG)], [2, true, text]);
      assert.match(err, cause);
    }
  }
  await home.aht("config", "--reset");
  assert.ok(Object.values(home.snapshot(".aht")).includes(btoa("[]")));
});

Deno.test("a change of the settings that changes nothing says so, and is no operation", async () => {
  await using home = fakeHome();
  home.write(CONFIG, "{}");
  for (const words of [["--reset"], ["--unset", "chimes"]]) {
    assert.match(await home.shows("config", ...words), /like that already\.\s*$/);
  }
  assert.deepEqual((await home.aht("operations")).operations, []);
});

Deno.test("a bad value can be mended with --set", async () => {
  await using home = fakeHome();
  home.write(CONFIG, '{"move_policy": "auto"}');
  assert.equal((await home.aht("config", "--set", "move_policy=apply")).effective.move_policy, "apply");
});

Deno.test("roots are edited, and the variable beats them", async () => {
  await using home = fakeHome();
  home.mkdir("work");
  assert.deepEqual((await home.aht("roots", "--add", "~/work/", "--remove", "~/Desktop")).roots, [
    home.path("Documents"),
    home.path("work"),
  ]);
  const { effective, sources } = JSON.parse(
    (await home.run(["config", "--json"], { env: { AHT_ROOTS: "~/other" } })).out,
  );
  assert.deepEqual([effective.watch_roots, sources.watch_roots], [[home.path("other")], "AHT_ROOTS"]);
});

Deno.test("an agent can have several stores, or be turned off", async () => {
  await using home = fakeHome();
  for (const account of ["work", "private"]) {
    home.session("claude", "code/paper", account);
    await home.rename(".claude", account);
  }
  const { backends: [claude] } = await home.aht(
    "backends",
    "--set-root",
    "claude=~/work/projects",
    "claude=~/private/projects",
  );
  assert.deepEqual([claude.root_source, claude.roots.length, claude.sessions], ["config", 2, 2]);
  assert.equal((await home.aht("mv", "code/paper", "code/thesis")).moves[0].agents[0].sessions, 2);
  assert.equal((await home.aht("keys", "code/thesis")).backends.claude.exists, true);
  await home.aht("config", "--set", "backends=codex");
  assert.equal((await home.aht("projects")).projects[0].sessions, 0);
});

Deno.test("a path in a setting is read from where it was typed, and a bad hotkey is refused", async () => {
  await using home = fakeHome();
  const set = (...pairs) => home.run(["config", "--set", ...pairs], { cwd: home.mkdir("code") });
  home.write("code/bin/rsync", "", { mode: 0o755 });
  home.mkdir("code/store");
  await set("workspace_export_dir=notes", "rsync_path=bin/rsync", 'report_areas={"Work": "."}');
  assert.deepEqual(home.json(CONFIG), {
    workspace_export_dir: home.path("code/notes"),
    rsync_path: home.path("code/bin/rsync"),
    report_areas: { Work: home.path("code") },
  });
  await set("backup_dir=safe", 'backend_roots={"claude": "store"}');
  const emptied = await set(...Object.keys(home.json(CONFIG)).map((name) => `${name}=`));
  assert.deepEqual([emptied.err, home.json(CONFIG)], ["", {}]);
  assert.match((await set("hotkey=hyper+a")).err, /hotkey must be/);
});

Deno.test("a value that can mean nothing here is refused, and one in the file is named by doctor", async () => {
  await using home = fakeHome();
  home.write("notes.txt", "");
  const cases = {
    "backup_dir=~/notes.txt": /notes.txt is a file/,
    "workspace_export_dir=~/notes.txt/daily": /notes.txt is a file/,
    "watch_roots=~/cdoe": /There is no folder/,
    'backend_roots={"claude": "~/nowhere"}': /There is nothing at/,
    'backend_roots={"claud": "~"}': /Did you mean claude/,
    "chime_volume=900": /at most 100/,
    "chime_done=Blom": /Did you mean bloom/,
    "default_remote=box": /There is no machine box/,
    "offsite_backup=box": /There is no machine box/,
    'remotes={"box": {"ssh": "-oProxyCommand=x"}}': /is not a host/,
    "limit_switch_to=kodex": /Did you mean codex/,
    "limit_switch_to=aethon": /no command that aht could start/,
    "rsync_path=~/bin/rsync": /is not a program/,
    "terminal_app=nowhere-term": /No terminal called/,
    "notify_phone=+49 170 1234567": /must be ntfy:TOPIC/,
    "extra_prune_dirs=data/raw": /would match none/,
    "handover_excludes=~/code/paper/data": /counts from the project's folder/,
    "checkpoint_excludes=./build": /without \. and/,
    "checkpoint_excludes=*.[ch": /never closed/,
  };
  for (const [pair, message] of Object.entries(cases)) {
    const { code, err } = await home.run(["config", "--set", pair]);
    assert.deepEqual([code, home.exists(CONFIG)], [2, false], pair);
    assert.match(err, message);
  }
  await home.aht("config", "--set", 'remotes={"box": {"ssh": "me@box"}}', "offsite_backup=box", "chime_done=");
  await home.aht("config", "--set", "handover_excludes=/build,data/raw/,*.{mp4,mov},!venv", "backup_dir=~/new/place");
  assert.deepEqual(home.json(CONFIG).handover_excludes, ["/build", "data/raw/", "*.{mp4,mov}", "!venv"]);

  home.write(CONFIG, { chime_volume: 900 });
  const { checks } = JSON.parse((await home.run(["doctor", "--json"])).out);
  assert.match(checks.find(({ check }) => check === "setting values").detail, /chime_volume.*at most 100/);
});

Deno.test("a change of the settings can be shown first, and is applied only as shown", async () => {
  await using home = fakeHome();
  const { plan_id, outcome, changes } = await home.aht("config", "--set", "log_level=warn", "--dry-run");
  assert.deepEqual([outcome, changes, home.exists(CONFIG)], ["planned", [{ name: "log_level", after: "warn" }], false]);
  await home.aht("config", "--set", "log_level=error");
  const { code } = await home.run(["config", "--set", "log_level=warn", "--apply", "--plan-id", plan_id]);
  assert.deepEqual([code, home.json(CONFIG)], [3, { log_level: "error" }]);
  assert.equal((await home.aht("config", "--set", "log_level=error")).outcome, "nothing to do");
});
