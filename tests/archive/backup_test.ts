import assert from "node:assert/strict";
import { join } from "node:path";
import { lockFile } from "../../src/base/locks.ts";
import { bytesOf, chunks } from "../../src/base/source.ts";
import { backupIsDue, backupStatus } from "../../src/features/archive/auto.ts";
import { backup } from "../../src/features/archive/backup.ts";
import { archivedSessions, archiveStamp } from "../../src/features/archive/sessions.ts";
import { lockState } from "../../src/projects/transaction.ts";
import { message } from "../agents/claude/fake.ts";
import { fakeHome } from "../support/fake_home.ts";
import { WINDOWS } from "../support/system.ts";
import { ARCHIVE, claudeFile, DAMAGE, flip, noise, stamps, stored, wipe } from "./support.ts";

const statuses = ({ projects }) => projects.map(({ status }) => status);

Deno.test("a backup takes tracked, untracked and orphaned history, and then only what is new", async () => {
  await using home = fakeHome();
  const id = home.session("claude", "code/a", "tracked");
  await home.aht("adopt", "--apply");
  await home.aht("tag", home.mkdir("code/empty"), "--apply");
  home.session("codex", "code/loose", "untracked");
  home.session("claude", "code/removed", "orphaned");
  home.remove("code/removed");
  const say = (text) => home.append(claudeFile(home, "code/a", id), message(home.path("code/a"), id, "user", text));
  for (let i = 0; i < 5; i++) say(noise(100_000));
  assert.deepEqual(statuses(await home.aht("backup")), ["backed-up", "no-history", "backed-up", "backed-up"]);

  const before = home.snapshot(ARCHIVE), stamp = archiveStamp(home.context());
  assert.deepEqual(statuses(await home.aht("backup")), ["unchanged", "no-history", "unchanged", "unchanged"]);
  assert.deepEqual([home.snapshot(ARCHIVE), archiveStamp(home.context())], [before, stamp]);

  say("a little more");
  const { added_bytes, projects } = await home.aht("backup", "--project", "code/a");
  assert.ok(added_bytes > 0 && added_bytes < 400, `${added_bytes} bytes were added`);
  assert.deepEqual(projects.map(({ status, changed }) => [status, changed]), [["backed-up", 1]]);
  assert.notEqual(archiveStamp(home.context()), stamp);
  const after = home.snapshot(ARCHIVE);
  assert.deepEqual(Object.keys(before).filter((name) => before[name] !== after[name] && !name.startsWith("spares/")), [
    "summary.json",
  ]);
  assert.equal((await home.run(["backup", "--project", "code/unknown"])).code, 2);
});

Deno.test("a side file that changes alone is backed up, and a half-written line is not", async () => {
  await using home = fakeHome();
  const id = home.session("claude", "code/a", "one"), path = claudeFile(home, "code/a", id), whole = home.read(path);
  home.write(path, '{"type":"user","mess', { append: true });
  await home.aht("backup");
  home.write(`.claude/file-history/${id}/v1`, "before the edit");
  assert.deepEqual(statuses(await home.aht("backup")), ["backed-up"]);
  wipe(home);
  await home.aht("restore", "code/a", "--apply");
  assert.deepEqual([home.read(path), home.read(`.claude/file-history/${id}/v1`)], [whole, "before the edit"]);
});

Deno.test("thinning never drops the last copy of a session, nor turns that later versions lack", async () => {
  await using home = fakeHome();
  await home.aht("config", "--set", "backup_keep=1");
  const [deleted, cut, busy] = ["deleted", "kept", "busy"].map((prompt) => home.session("claude", "code/a", prompt));
  const short = home.read(claudeFile(home, "code/a", cut));
  home.carryOn("claude", "code/a", cut, "rewound");
  await home.aht("adopt", "--apply");
  await home.aht("backup");
  home.remove(claudeFile(home, "code/a", deleted));
  home.write(claudeFile(home, "code/a", cut), short);
  home.carryOn("claude", "code/a", cut, "instead");
  assert.equal((await home.aht("backup")).vanished.sessions, 1);
  for (const turn of ["2", "3"]) {
    home.carryOn("claude", "code/a", busy, turn);
    assert.deepEqual(await home.aht("backup").then(({ pruned, vanished }) => [pruned, vanished]), [1, null]);
  }
  await home.aht("backup", "--prune");
  assert.equal((await stamps(home, "code/a")).length, 1);

  wipe(home);
  assert.equal((await home.aht("restore", "code/a", "--apply")).earlier_versions, 1);
  assert.deepEqual(home.prompts("claude", "code/a"), ["2", "3", "busy", "deleted", "instead", "kept"]);
  for (const added of [1, 0]) assert.equal((await home.aht("restore", "code/a", "--versions", "--apply")).added, added);
  assert.ok(home.prompts("claude", "code/a").includes("rewound"));
});

Deno.test("a relink, which rewrites files, leaves no extra version, and adoption no extra project", async () => {
  await using home = fakeHome();
  for (const agent of ["claude", "codex"]) home.session(agent, "code/a", "one");
  await home.aht("backup");
  await home.aht("adopt", "--apply");
  assert.equal((await home.aht("backup")).vanished, null);
  assert.equal(backupStatus(home.context()).projects, 1);
  await home.aht("mv", "code/a", "code/a longer name");
  assert.deepEqual(
    (await archivedSessions(home.context())).map(({ folder }) => folder),
    Array(2).fill(home.path("code/a longer name")),
  );
  await home.aht("backup");
  assert.equal(home.read(join(ARCHIVE, "lineage.jsonl")), home.read(".aht/lineage.jsonl"));
  const { earlier_versions, existing_kept, notes } = await home.aht("restore", "code/a longer name");
  assert.deepEqual([earlier_versions, existing_kept, notes], [0, 2, []]);
});

Deno.test("the user hears of it when many sessions vanish, but not when a store is only turned off", async () => {
  await using home = fakeHome();
  for (let i = 0; i < 10; i++) home.session("claude", "code/a", `${i}`);
  await home.aht("backup");
  await home.aht("config", "--set", "backends=codex");
  assert.equal((await home.aht("backup")).vanished, null);
  await home.aht("config", "--unset", "backends");
  home.remove(".claude/projects");
  assert.match(await home.shows("backup"), /10 sessions have left the store of Claude Code/);
  assert.equal(backupStatus(home.context()).vanished.sessions, 10);
  assert.match(await home.shows("backup", "--list"), /Only in the backups: 10 sessions/);
  const [, advice] = /stores at once\.\nBring them back: aht (.*)/.exec(await home.shows("status"));
  assert.equal((await home.aht(...advice.split(" "))).added, 10);
});

Deno.test("forgetting removes one session from every snapshot and from the packs", async () => {
  await using home = fakeHome();
  const id = home.session("claude", "code/a", "one");
  home.session("claude", "code/a", "other");
  home.append(claudeFile(home, "code/a", id), message(home.path("code/a"), id, "user", "private words"));
  await home.aht("backup");
  home.remove(claudeFile(home, "code/a", id));
  await home.aht("backup");
  const inPacks = () =>
    stored(home, "packs").some((pack) => bytesOf({ path: home.path(pack), zstd: true }).includes("private words"));
  assert.match(await home.shows("backup", "--forget", id.slice(0, 8)), /is in 2 snapshots.\nThat is its last copy/);
  assert.ok(inPacks());
  await home.aht("backup", "--forget", id, "--apply");
  assert.ok(!inPacks());
  assert.deepEqual(await home.aht("backup", "--verify").then(({ ok, sessions }) => [ok, sessions]), [true, 1]);
  assert.equal((await home.run(["backup", "--forget", id, "--apply"])).code, 2);
});

for (const [name, damage] of Object.entries(DAMAGE)) {
  Deno.test(`verify names ${name}, and the next backup heals it`, async () => {
    await using home = fakeHome();
    const id = home.session("claude", "code/a", "one");
    home.remove(".claude/history.jsonl");
    await home.aht("backup");
    damage(home);
    const { code, out } = await home.run(["backup", "--verify"]);
    assert.equal(code, 1);
    assert.match(out, name.includes("snapshot") ? /\.json\.zst/ : name.includes("table") ? /\.pack/ : RegExp(id));
    home.carryOn("claude", "code/a", id, "two");
    await home.aht("backup");
    assert.equal((await home.aht("backup", "--verify")).ok, true);
    wipe(home);
    await home.aht("restore", "code/a", "--apply");
    assert.deepEqual(home.prompts("claude", "code/a"), ["one", "two"]);
  });
}

Deno.test("damage to one deleted session keeps no other from being restored, even in a pack that was cut", async () => {
  await using home = fakeHome();
  for (const prompt of ["a longer one, which is stored first", "short"]) home.session("claude", "code/a", prompt);
  home.remove(".claude/history.jsonl");
  await home.aht("backup");
  wipe(home);
  const [pack] = stored(home, "packs");
  flip(home, pack, 40);
  const { code, out } = await home.run(["restore", "code/a", "--apply"]);
  assert.deepEqual([code, home.prompts("claude", "code/a")], [1, ["short"]]);
  assert.match(out, /damaged/);

  wipe(home);
  home.write(pack, Deno.readFileSync(home.path(pack)).subarray(0, -50));
  assert.equal((await home.run(["backup"])).code, 1);
  await home.run(["restore", "code/a", "--apply"]);
  assert.deepEqual(home.prompts("claude", "code/a"), ["short"]);
});

Deno.test("a backup is due by the interval or a new agent version, and runs once", async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "one");
  const program = WINDOWS ? "../bin/claude.exe" : "../bin/claude";
  home.write(program, "version 1", { mode: 0o755 });
  const due = () => backupIsDue(home.context()),
    auto = async (env) => JSON.parse((await home.run(["backup", "--auto", "--json"], { env })).out).ran;
  assert.equal(await auto({ AHT_NO_BACKUP: "1" }), false);
  {
    using _running = lockFile(home.path(ARCHIVE, ".lock"));
    assert.deepEqual([due(), await auto()], [true, false]);
  }
  {
    using _relinking = await lockState(home.context());
    assert.deepEqual([await auto(), await auto()], [true, false]);
  }
  home.write(program, "version 1.1");
  assert.deepEqual([await auto(), due()], [true, false]);
  Deno.utimeSync(home.path(".aht/backups/.last-run"), 1e9, 1e9);
  assert.equal(due(), true);
  await home.aht("config", "--set", "backup_enabled=false");
  assert.equal(due(), false);
});

Deno.test("a backup folder on a disk that is not there is not made, and not tried again at once", async () => {
  await using home = fakeHome();
  await home.aht("config", "--set", `backup_dir=${home.path("../disk/backups")}`);
  const { code, err } = await home.run(["backup", "--auto"]);
  assert.deepEqual([code, home.exists("../disk"), backupIsDue(home.context())], [1, false, false]);
  assert.match(err, /Connect its disk/);
});

Deno.test("a project id never becomes a path", async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "one");
  home.write("code/a/.aht/.project-id", "../../../../elsewhere\n");
  await home.aht("adopt", "--apply");
  await home.aht("backup");
  assert.match(stored(home, "snapshots").join(), /snapshots.p[0-9a-f]{32}\.\d+\.json\.zst$/);
  wipe(home);
  await home.rename("code/a", "code/b");
  assert.equal((await home.aht("restore", "code/b", "--apply")).added, 1);
});

Deno.test("archived sessions stream from any offset, and an edit at the top stores little again", async () => {
  await using home = fakeHome();
  const id = home.session("claude", "code/a", "one"), path = claudeFile(home, "code/a", id);
  const lines = Array.from({ length: 4000 }, (_, i) => ({ type: "note", i, text: `${Math.sin(i)}`.repeat(i % 400) }));
  home.append(path, ...lines);
  const { added_bytes: first } = await home.aht("backup");
  home.write(path, `{"type":"mode"}\n${home.read(path)}`);
  assert.ok((await home.aht("backup")).added_bytes < first * 0.6);
  const [archived] = await archivedSessions(home.context()), [file] = archived.open().files, text = home.read(path);
  for (const from of [0, 17, 6_000_001, text.length]) {
    assert.ok(
      chunks(file, from).map((piece) => new TextDecoder().decode(piece)).toArray().join("") === text.slice(from),
    );
  }
});

Deno.test("snapshots of two machines that were copied into one folder add up", async () => {
  await using home = fakeHome(), other = fakeHome();
  for (const [machine, prompt] of [[home, "here"], [other, "there"]]) {
    machine.session("claude", "code/a", prompt);
    machine.write("code/a/.aht/.project-id", `${"a".repeat(32)}\n`);
    await machine.aht("adopt", "--apply");
    await machine.aht("backup");
  }
  home.copy(other.path(ARCHIVE), ARCHIVE);
  await home.aht("config", "--set", "backup_keep=1");
  assert.equal((await home.aht("backup", "--prune")).pruned, 0);
  assert.equal((await home.aht("backup")).pruned, 2);
  wipe(home);
  await home.aht("restore", "code/a", "--apply");
  assert.deepEqual(home.prompts("claude", "code/a"), ["here", "there"]);
});

Deno.test("a backup follows a session that is moved from under it again and again", async () => {
  await using home = fakeHome();
  const id = home.session("claude", "code/0", "on the move");
  const bucket = (n) => join(home.path(claudeFile(home, `code/${n}`, id)), "..");
  let moves = 0;
  const progress = (what, done) => {
    if (what === "Looking for changes" && done === 0 && moves < 3) Deno.renameSync(bucket(moves), bucket(++moves));
  };
  const { failed, projects } = await backup(home.context(), { progress });
  assert.deepEqual([moves, failed, projects.map(({ sessions }) => sessions)], [3, false, [1]]);
});

Deno.test("a quiet backup still tells of what it passed over", async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "one");
  assert.equal(await home.shows("backup", "--quiet"), "");
  home.write(join(ARCHIVE, "damaged/a.json.zst"), "");
  assert.match(await home.shows("backup", "--prune", "--quiet"), /^No room is freed/);
});

Deno.test("--project takes a repository's worktrees along, and a subfolder stands for its project", async () => {
  await using home = fakeHome();
  for (const folder of ["code/a", "code/a-fix", "code/b"]) home.session("claude", folder, "one");
  home.write("code/a/.git/worktrees/fix/gitdir", `${home.path("code/a-fix/.git")}\n`);
  await home.aht("adopt", "--apply");
  home.session("claude", "code/b/src", "below");
  const taken = async (...args) =>
    (await home.aht("backup", ...args)).projects.map(({ real_path }) => real_path.slice(home.path("code").length + 1));
  for (const mode of [[], ["--list"]]) {
    assert.deepEqual(await taken(...mode, "--project", "code/a"), ["a", "a-fix"]);
    assert.deepEqual(await taken(...mode, "--project", "code/b/src"), ["b"]);
  }
});
