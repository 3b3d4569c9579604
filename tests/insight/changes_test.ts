import assert from "node:assert/strict";
import { structuredPatch } from "diff";
import { message, transcript } from "../agents/claude/fake.ts";
import { fakeHome } from "../support/fake_home.ts";
import { WINDOWS } from "../support/system.ts";
import { claudeSession, edit, KEY } from "./support.ts";

function edited(home) {
  const path = (name) => home.path("code/paper", name);
  home.write(path("a.sh"), `bye\r\n${KEY}\r\n`, { mode: 0o755 });
  home.write(path("new.txt"), "new\n");
  home.write("notes.txt", "changed\n");
  const edits = [edit(path("a.sh"), "hello\n"), edit(path("a.sh"), "between\n"), edit(path("new.txt"), null)];
  return claudeSession(home, "code/paper", ["user", "go"], ...edits, edit(home.path("notes.txt"), "mine\n"));
}

Deno.test("changes lists the latest editing session's files with masked diffs, also after a move", async () => {
  await using home = fakeHome();
  edited(home);
  home.session("claude", "code/paper", "only talk");
  await home.aht("mv", "code/paper", "code/thesis");
  const { files, outside_hidden } = await home.aht("changes", "code/thesis", "--against-today");
  assert.deepEqual([files.map(({ status }) => status), outside_hidden], [["modified", "created"], 1]);
  assert.equal(files[0].diff, "--- a/a.sh\n+++ b/a.sh\n@@ -1,1 +1,2 @@\n-hello\r\n+bye\r\n+[masked GitHub token]\r\n");
  assert.equal((await home.aht("changes", "code/thesis", "--all")).files.length, 3);
  assert.match(await home.shows("changes", home.mkdir("code/empty")), /No session in ~\/code\/empty has edited/);
});

Deno.test("changes takes the session that made the edits, not a later fork that only talked", async () => {
  await using home = fakeHome();
  const folder = home.path("code/paper");
  const at = Date.now() - 60_000;
  const written = edit(home.path("code/paper/new.txt"), null, { at });
  const id = claudeSession(home, "code/paper", ["user", "go", { at }], written, ["assistant", "Done.", { at: at + 1 }]);
  await home.aht("sessions");
  // It sorts before its parent.
  const fork = "00000000-0000-4000-8000-000000000000";
  const inherited = home.records(transcript(home, folder, id)).map((record) => ({ ...record, sessionId: fork }));
  home.append(transcript(home, folder, fork), ...inherited, message(folder, fork, "assistant", "Only talk."));
  assert.equal((await home.aht("changes", "code/paper")).session, id);
  const { rows } = await home.aht("report", "--by", "session");
  assert.deepEqual(rows.map(({ tokens }) => tokens.input), [120, 120]);
});

Deno.test("a revert in a copy keeps the current file and never reaches the original", async () => {
  await using home = fakeHome();
  edited(home);
  await home.aht("cp", "code/paper", "code/twin");
  const original = home.snapshot("code/paper"), revert = (...args) => ["changes", "code/twin", "--revert", ...args];
  assert.equal((await home.aht(...revert("a.sh"))).applied, false);
  const { kept_at } = await home.aht(...revert("a.sh", "--apply"));
  assert.deepEqual([home.read("code/twin/a.sh"), home.read(kept_at)], ["hello\r\n", `bye\r\n${KEY}\r\n`]);
  if (!WINDOWS) assert.equal(Deno.statSync(home.path("code/twin/a.sh")).mode & 0o100, 0o100);
  assert.equal((await home.aht(...revert("a.sh", "--apply"))).action, "none");
  assert.equal(home.read((await home.aht(...revert("code/twin/new.txt", "--apply"))).kept_at), "new\n");
  assert.ok(!home.exists("code/twin/new.txt"));
  assert.equal((await home.run(revert("~/code/paper/a.sh", "--apply"))).code, 2);
  assert.equal((await home.run(revert("~/notes.txt", "--apply"))).code, 3);
  assert.deepEqual([home.snapshot("code/paper"), home.read("notes.txt")], [original, "changed\n"]);
});

Deno.test("a checkpoint gives the exact bytes, a diff is taken back, and what is not on record is refused", async () => {
  await using home = fakeHome();
  const path = (name) => home.path("code/paper", name), bytes = Uint8Array.of(0xff, 0, 1);
  const patched = (name, lines) => {
    const structuredPatch = [{ oldStart: 1, oldLines: 2, newStart: 1, newLines: 2, lines }];
    return edit(path(name), "", { toolUseResult: { filePath: path(name), originalFile: null, structuredPatch } });
  };
  const id = claudeSession(
    home,
    "code/paper",
    patched("fits", [" a", "-b", "+c"]),
    patched("differs", [" a", "-b", "+z"]),
  );
  home.append(transcript(home, path(""), id), {
    type: "file-history-delta",
    trackingPath: "logo",
    backup: { backupFileName: "1@v1" },
  });
  home.write(`.claude/file-history/${id}/1@v1`, bytes);
  for (const name of ["logo", "fits", "differs"]) home.write(path(name), "a\nc\nadded since\n");
  const revert = async (name) => (await home.run(["changes", "--session", id, "--revert", name, "--apply"])).code;
  assert.deepEqual([await revert("logo"), await revert("fits"), await revert("differs")], [0, 0, 3]);
  assert.deepEqual([Deno.readFileSync(path("logo")), home.read(path("fits"))], [bytes, "a\nb\nadded since\n"]);
});

/** A Claude Code edit of a passage, with the file as it was. */
function replacing(filePath, originalFile, oldString, newString) {
  const { hunks } = structuredPatch("", "", originalFile, originalFile.replace(oldString, newString));
  return edit(filePath, "", {
    toolUseResult: { filePath, originalFile, oldString, newString, structuredPatch: hunks },
  });
}

Deno.test("changes shows only that session's edits, and marks what has changed since", async () => {
  await using home = fakeHome();
  const path = (name) => home.path("code/paper", name);
  const id = claudeSession(
    home,
    "code/paper",
    replacing(path("a"), "one\ntwo\n", "one", "draft"),
    replacing(path("a"), "draft\ntwo\n", "draft", "first"),
    replacing(path("b"), "one\n", "one", "first"),
    replacing(path("b"), "first\nby hand\ntwo\n", "two", "second"),
    replacing(path("c"), "one\n", "one", "first"),
    replacing(path("d"), "one\n", "one", "first"),
  );
  home.write(path("a"), "first\ntwo\nlater\n");
  home.write(path("b"), "first\nby hand\nsecond\n");
  home.write(path("d"), "\uFEFFfirst\r\n");
  const changes = (...args) => ["changes", "--session", id, ...args];
  const edited = (diff) => diff.split("\n").slice(2).filter((line) => /^[+-]/.test(line)).join(" ");
  const { files } = await home.aht(...changes("--diff"));
  assert.deepEqual(files.map(({ status, changed_since, diff }) => [status, changed_since, edited(diff)]), [
    ["modified", true, "-one +first"],
    ["modified", false, "-one +first -two +second"],
    ["modified", true, "-one +first"],
    ["modified", false, "-one +first"],
  ]);
  assert.match(await home.shows(...changes()), /a +changed since\n.* b\n.* c +deleted since/);
  assert.equal(edited((await home.aht(...changes("--against-today"))).files[0].diff), "-one +first +later");

  const takesLater = async (name) => (await home.aht(...changes("--revert", name))).takes_later_work;
  assert.deepEqual([await takesLater("a"), await takesLater("b"), await takesLater("d")], [true, true, false]);
  assert.match(
    await home.shows(...changes("--revert", "a")),
    /later changes.*would go too[^]*-first\s+\+one\s+two\s+-later/,
  );
  assert.match(await home.shows(...changes("--revert", "a", "--apply")), /went too[^]*changes-backups/);
  assert.equal(home.read(path("a")), "one\ntwo\n");
  await home.aht("rollback", "--apply");
  assert.equal(home.read(path("a")), "first\ntwo\nlater\n");
});

Deno.test("where only passages are on record, they are the diff, and a revert leaves later work", async () => {
  await using home = fakeHome();
  const file = home.path("code/paper/a");
  const at = Date.now() - 60_000;
  const structuredPatch = [{ oldStart: 3, oldLines: 1, newStart: 3, newLines: 1, lines: ["-two", "+one"] }];
  const id = claudeSession(
    home,
    "code/paper",
    edit(file, "", { at, toolUseResult: { filePath: file, originalFile: null, structuredPatch } }),
  );
  home.write(file, "one\n\none\n");
  Deno.utimeSync(file, new Date(at), new Date(at));
  const shown = async () => (await home.aht("changes", "--session", id, "--diff")).files[0];
  assert.equal((await shown()).changed_since, false);
  home.write(file, "one\n\none\nlater\n");
  const { changed_since, diff } = await shown();
  assert.deepEqual([changed_since, diff], [true, "--- a/a\n+++ b/a\n@@ -3,1 +3,1 @@\n-two\n+one\n"]);
  assert.equal((await home.aht("changes", "--session", id, "--revert", "a", "--apply")).takes_later_work, false);
  assert.equal(home.read(file), "one\n\ntwo\nlater\n");
});
