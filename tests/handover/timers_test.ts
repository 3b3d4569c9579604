import assert from "node:assert/strict";
import { list } from "../../src/base/files.ts";
import { HOUR, localTime, MINUTE } from "../../src/base/time.ts";
import { JOBS } from "../../src/daemon/jobs.ts";
import { runDueMirrors } from "../../src/features/handover/mirror.ts";
import { advanceShifts, timeOf } from "../../src/features/handover/night_shift.ts";
import { fakeHome } from "../support/fake_home.ts";
import { contents, editEntry, HERE, installClaude, remoteTest, writeAll } from "./support.ts";

/** A new context each time, as after a restart of the watcher. */
const later = (home, ms) => ({ ...home.context(), now: () => Date.now() + ms });

const dueJobs = (home, ms) =>
  JOBS.filter((job) => /mirror|shift|off-site/.test(job.name) && job.isDue?.(later(home, ms))).map(({ name }) => name);

remoteTest(
  "a mirror follows on its timer, and stops at work done there until that is fetched",
  async ({ home, far }) => {
    const id = home.session("claude", HERE, "one"),
      statuses = async (ms) => (await runDueMirrors(later(home, ms))).map(({ status }) => status);
    writeAll(home, HERE, { a: "1", b: "1" });
    await home.aht("mirror", HERE, "--on");
    writeAll(home, HERE, { a: "2", b: null });
    home.carryOn("claude", HERE, id, "two");
    assert.deepEqual([dueJobs(home, 0), dueJobs(home, HOUR)], [[], ["mirror"]]);
    assert.deepEqual([await statuses(29 * MINUTE), await statuses(31 * MINUTE)], [[], ["ok"]]);
    assert.deepEqual([contents(far, HERE), far.prompts("claude", HERE)], [{ a: "2" }, ["one", "two"]]);
    const warm = await home.aht("handover", HERE);
    assert.deepEqual([warm.send_files, warm.history[0].send_bytes], [0, 0]);

    writeAll(far, HERE, { a: "there" });
    far.carryOn("claude", HERE, id, "there");
    home.carryOn("claude", HERE, id, "here");
    assert.match(`${await statuses(2 * HOUR)}`, /Work was done.*: a\..*history was continued.*reclaim --from box/);
    assert.deepEqual([contents(far, HERE), far.prompts("claude", HERE)], [{ a: "there" }, ["one", "there", "two"]]);
    assert.match(await home.shows("status"), /mirror of ~\/code\/paper is behind/);
    await home.aht("reclaim", HERE, "--apply");
    assert.equal((await home.aht("mirror", "--run")).mirrors[0].status, "ok");
    assert.deepEqual(far.prompts("claude", HERE), home.prompts("claude", HERE));
    await home.aht("mirror", "--all", "--off");
    assert.equal((await home.aht("projects")).projects[0].mirror, "box");
    await home.aht("mirror", "--all", "--off", "--apply");
    assert.deepEqual(await statuses(9 * HOUR), []);
  },
);

remoteTest("a copy that an earlier aht mirrored is told from a stranger's folder", async ({ home, far }) => {
  writeAll(home, HERE, { a: "new" });
  writeAll(far, ".", { "old/a": "old", "other/a": "other" });
  await home.aht("tag", HERE, "--apply");
  const mirror = { enabled: true, remote: "box", path: far.path("old"), synced_at: 1 };
  const status = async (...flags) =>
    JSON.parse((await home.run(["mirror", HERE, "--json", ...flags])).out).mirrors[0].status;
  editEntry(home, { mirror });
  for (const _ of ["first", "again"]) {
    assert.match(await status("--run"), /earlier aht.*: a\..*Rename.*reclaim --from box/);
  }
  for (const flags of [["--on", "--path", "other"], ["--run"]]) {
    assert.match(await status(...flags), /already holds other work/);
  }
  editEntry(home, { mirror });
  await home.aht("reclaim", HERE, "--from", "box", "--apply");
  assert.equal(await status("--run"), "ok");
});

remoteTest("a night shift leaves on time, and is taken back once it is done after its end", async (machines) => {
  const { home, far, refused, runThere, started } = machines, at = (ms) => localTime(Date.now() + ms).slice(0, 16);
  const id = home.session("claude", HERE, "one"),
    states = async (ms) => (await advanceShifts(later(home, ms))).map(({ state }) => state);
  const plan = ["night-shift", HERE, "--task", "tidy up", "--start", at(2 * HOUR), "--back", at(8 * HOUR), "--apply"];
  assert.match(await refused(...plan), /night_shift=true/);
  await home.aht("config", "--set", "night_shift=true");
  await home.aht(...plan);
  assert.match(await refused(...plan), /has a shift at that time/);
  assert.deepEqual([await states(HOUR), await states(2 * HOUR), await states(7 * HOUR)], [[], ["started"], []]);
  assert.match(started().at(-1), /tidy up$/);
  assert.deepEqual([dueJobs(home, 7 * HOUR), dueJobs(home, 8 * HOUR)], [[], ["night shift"]]);
  assert.equal((await home.aht("status")).handover.away[0].remote, "box");

  const pid = runThere(HERE, "claude"),
    state = (status) => far.write(`.claude/sessions/${pid}.json`, { pid, sessionId: id, status });
  writeAll(far, HERE, { done: "yes" });
  state("busy");
  assert.deepEqual(await states(8 * HOUR), ["returning"]);
  state("idle");
  assert.deepEqual([await states(8 * HOUR + MINUTE), await states(8 * HOUR + 6 * MINUTE)], [[], ["back"]]);
  assert.deepEqual(contents(home, HERE), { done: "yes" });

  await home.aht(...plan);
  assert.deepEqual(await states(4 * HOUR), ["missed"]);
  await home.aht("night-shift", "--cancel", (await home.aht(...plan)).shift.id);
  assert.deepEqual((await home.aht("night-shift", "--list")).shifts.map(({ state }) => state), [
    "back",
    "missed",
    "cancelled",
  ]);
});

remoteTest("a shift that is cancelled while another one leaves stays here", async ({ home, far }) => {
  const start = localTime(Date.now() + 2 * HOUR).slice(0, 16), file = home.path(".aht/night-shift.json");
  await home.aht("config", "--set", "night_shift=true");
  for (const folder of [HERE, "code/second"]) {
    await home.aht(
      "night-shift",
      home.mkdir(folder),
      "--task=go",
      "--start",
      start,
      "--back",
      start.slice(-5),
      "--apply",
    );
  }
  installClaude(far, undefined, `sed -i.old 's/"planned"/"cancelled"/' '${file}'`);
  assert.deepEqual((await advanceShifts(later(home, 2 * HOUR))).map(({ state }) => state), ["started", "cancelled"]);
  assert.ok(!far.exists("code/second"));
});

remoteTest(
  "unencrypted off-site backups outlast a loss here, are kept apart, and restore a new machine",
  async ({ home, far }) => {
    const id = home.session("claude", HERE, "one"), sources = () => list(far.path(".aht-offsite")).length;
    await home.aht("config", "--set", "offsite_backup=box");
    await home.aht("mv", HERE, "code/thesis");
    await home.aht("backup");
    assert.deepEqual(dueJobs(home, 0), ["off-site backup"]);
    const { offsite: { source } } = await home.aht("backup", "--auto", "--offsite"), first = far.snapshot();
    assert.deepEqual(dueJobs(home, 0), []);
    home.remove(".aht/backups");
    home.carryOn("claude", "code/thesis", id, "two");
    await home.aht("backup", "--offsite");
    assert.partialDeepStrictEqual(far.snapshot(), first);

    await using other = fakeHome();
    other.env.PATH = home.env.PATH;
    other.write(".aht/config.json", home.json(".aht/config.json"));
    other.session("claude", "code/own", "its own");
    await other.aht("backup", "--offsite");
    assert.deepEqual([sources(), (await other.aht("backup", "--fetch-offsite")).others], [2, [source]]);
    await other.aht("backup", "--fetch-offsite", "--from", source);
    await other.aht("restore", other.mkdir("thesis"), "--session", id, "--apply");
    assert.deepEqual(other.prompts("claude", "thesis"), ["one", "two"]);
    assert.equal((await other.aht("backup", "--verify")).ok, true);
    assert.match(other.read(".aht/backups/archive/lineage.jsonl"), /code\/thesis/);
  },
);

Deno.test("a time of day means the next one", () => {
  const from = new Date("2027-01-02T22:00").getTime(), read = (text) => localTime(timeOf(text, from)).slice(5, 16);
  assert.deepEqual(
    ["now", "23:30", "7", "7:15pm", "12am", "22:00", "2027-03-01 06:00"].map(read),
    ["01-02T22:00", "01-02T23:30", "01-03T07:00", "01-03T19:15", "01-03T00:00", "01-03T22:00", "03-01T06:00"],
  );
  for (const text of ["", "24:00", "7:60", "13pm", "2027-02-30 10:00", "soon"]) {
    assert.throws(() => read(text), /not a time/);
  }
});

remoteTest("a shift leaves a later handover alone, and fails if its agent never took up the task", async (machines) => {
  const { home, far, takeBack, send } = machines, back = localTime(Date.now() + 2 * HOUR).slice(0, 16);
  const plan = ["night-shift", HERE, "--task", "tidy up", "--back", back, "--apply", "--json"];
  const advanced = async () => (await advanceShifts(later(home, 3 * HOUR))).map(({ state }) => state);
  home.session("claude", HERE, "one");
  await home.aht("config", "--set", "night_shift=true");
  const script = (name, body) => far.write(`../bin/${name}`, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  script("claude", '[ "$1" = --version ] && echo "2.1.358 (Claude Code)" || : >"$HOME/../window"');
  script("sleep", ":");
  assert.equal(JSON.parse((await home.run(plan)).out).outcome, "left to you");
  assert.deepEqual(await advanced(), ["failed"]);
  assert.match(await home.shows("night-shift", "--list"), /stopped at a question before it took up the task/);

  far.remove("../window");
  installClaude(far);
  await home.run(plan);
  await takeBack();
  await send();
  assert.deepEqual([await advanced(), (await home.aht("projects")).projects[0].away_remote], [[], "box"]);
  await home.aht("mv", HERE, "code/thesis");
  assert.equal((await home.aht("night-shift", "--list")).shifts[0].project, home.path("code/thesis"));
});

remoteTest("a shift whose agent did not start does not leave again once it has been taken back", async (machines) => {
  const { home, far, takeBack } = machines;
  home.session("claude", HERE, "one");
  await home.aht("config", "--set", "night_shift=true");
  far.write("../bin/claude", "#!/bin/sh\nexit 1\n");
  await home.run(["night-shift", HERE, "--task", "tidy up", "--back", "2099-01-01 07:00", "--apply"]);
  assert.match(await home.shows("reclaim", HERE), /ends its night shift/);
  await takeBack();
  installClaude(far);
  assert.deepEqual(await advanceShifts(later(home, HOUR / 6)), []);
  assert.equal((await home.aht("projects")).projects[0].away_remote, null);
  assert.equal((await home.aht("night-shift", "--list")).shifts[0].state, "back");
});

remoteTest("a damaged list of shifts keeps no project from coming back", async ({ home, send, takeBack }) => {
  home.session("claude", HERE, "one");
  home.write(`${HERE}/draft`, "first");
  await send();
  home.write(".aht/night-shift.json", "[{");
  await takeBack();
  assert.equal((await home.aht("projects")).projects[0].away_remote, null);
});

remoteTest("work in the mirror of an empty folder is told as work done there", async ({ home, far }) => {
  await home.aht("mirror", home.mkdir(HERE), "--on");
  writeAll(far, HERE, { a: "there" });
  assert.match((await home.run(["mirror", HERE, "--run"])).out, /Work was done in/);
});
