import assert from "node:assert/strict";
import { Lineage, lineageFile, readLineage } from "../../src/projects/lineage.ts";
import { transcript } from "../agents/claude/fake.ts";
import { fakeHome } from "../support/fake_home.ts";

const paths = async (home) =>
  (await home.aht("projects")).projects.map(({ real_path }) =>
    real_path.slice(home.dir.length + 1).replaceAll("\\", "/")
  );

Deno.test("adopt takes every existing folder with history, but not home, temporary, forgotten or gone ones", async () => {
  await using home = fakeHome();
  for (const folder of [".", "../scratch", "code/a", "outside/the/roots", "code/gone", "code/forgotten"]) {
    home.session("codex", folder, "x");
  }
  home.remove("code/gone");
  await home.aht("tag", "code/forgotten", "--apply");
  await home.aht("forget", "code/forgotten", "--remove-marker", "--apply");
  const dry = await home.aht("adopt");
  assert.deepEqual([dry.applied, dry.planned.length, dry.orphans, home.exists("code/a/.aht")], [false, 2, 1, false]);
  assert.deepEqual((await home.aht("adopt", "--apply")).planned[0].stores, { codex: "@sessions" });
  assert.deepEqual([(await paths(home)).sort(), home.exists("code/forgotten/.aht")], [
    ["code/a", "outside/the/roots"],
    false,
  ]);
  assert.deepEqual([
    (await home.aht("adopt", "--apply")).already,
    (await home.aht("tag", "code/forgotten", "--apply")).status,
  ], [2, "new"]);
});

Deno.test("the original's registry and markers are taken as they are, with unknown fields kept", async () => {
  await using home = fakeHome();
  home.session("claude", "code/paper", "one");
  home.write("code/paper/.claude/.project-id", "\uFEFF legacy-id\r\n");
  const entry = {
    real_path: home.path("code/paper"),
    updated_at: "2026-05-01T10:00:00",
    stores: {},
    extras: ["~/notes"],
  };
  home.write(".aht/registry.json", {
    version: 2,
    projects: { "legacy-id": entry },
    declined_moves: {},
    git_scan_at: 17,
  });
  await home.rename("code/paper", "code/thesis");
  await home.aht("reconcile", "--apply");
  const { projects: { "legacy-id": after }, git_scan_at, version } = home.json(".aht/registry.json");
  assert.deepEqual([after.real_path, after.extras, git_scan_at, version], [
    home.path("code/thesis"),
    ["~/notes"],
    17,
    2,
  ]);
  assert.deepEqual(home.prompts("claude", "code/thesis"), ["one"]);
});

Deno.test("a marker is only ever text", async () => {
  await using home = fakeHome();
  const ids = ["__proto__", "../../escape", "constructor"];
  for (const [i, id] of ids.entries()) home.write(`code/p${i}/.aht/.project-id`, id);
  await home.aht("reconcile", "--apply");
  assert.deepEqual((await home.aht("projects")).projects.map(({ uuid }) => uuid), ids);
});

Deno.test("no marker is written through a link", async () => {
  await using home = fakeHome();
  Deno.symlinkSync(home.mkdir("victim"), home.path(home.mkdir("code/clone"), ".aht"), { type: "junction" });
  assert.deepEqual([(await home.run(["tag", "code/clone", "--apply"])).code, home.snapshot("victim")], [1, {}]);
});

Deno.test("prune drops what is gone or replaced, and keeps what has moved", async () => {
  await using home = fakeHome();
  for (const name of ["gone", "moved", "replaced"]) home.session("claude", `code/${name}`, name);
  await home.aht("adopt", "--apply");
  for (const name of ["gone", "replaced"]) home.remove(`code/${name}`);
  await home.rename("code/moved", "code/elsewhere");
  await home.aht("tag", home.mkdir("code/replaced"), "--apply");
  assert.deepEqual((await home.aht("prune", "--apply")).pruned.map(({ reason }) => reason).sort(), [
    "duplicate",
    "gone",
  ]);
  assert.deepEqual([(await paths(home)).sort(), home.prompts("claude", "code/gone")], [
    ["code/moved", "code/replaced"],
    ["gone"],
  ]);
});

Deno.test("paths work as people type and paste them", async () => {
  await using home = fakeHome();
  home.session("claude", "code/my paper", "one");
  for (
    const typed of [
      "~/code/my paper",
      '"~/code/my paper/"',
      " 'code/my paper' ",
      "$HOME/code/my paper//",
      "./code/../code/my paper",
    ]
  ) {
    assert.equal((await home.aht("tag", typed)).real, home.path("code/my paper"));
  }
  assert.equal(
    (await home.aht("tag", home.mkdir("code/'quoted'").slice(home.dir.length + 1))).real,
    home.path("code/'quoted'"),
  );
  assert.equal((await home.aht("mv", "~/code/my paper/", home.mkdir("Documents"))).to, home.path("Documents/my paper"));
});

Deno.test("mv and cp refuse what would overwrite or make no sense, and a dry run changes nothing", async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "one");
  home.write("code/file", "text");
  const before = home.snapshot();
  for (const command of ["mv", "cp"]) {
    const code = async (...args) => (await home.run([command, ...args])).code;
    const refused = [
      await code("code/a", "code/file"),
      await code("code/a", "code/a/in"),
      await code("nowhere", "x"),
      await code("~", "/x"),
      await code("code/a"),
    ];
    assert.deepEqual(refused, [3, 2, 2, 2, 2]);
    assert.match(
      await home.shows(command, "code/a", "code/b", "--dry-run"),
      /~.code.a → ~.code.b.*\n {2}Claude Code {2}1 session, prompt history\n/,
    );
  }
  assert.deepEqual([home.snapshot(), home.exists(".aht/registry.json")], [before, false]);
});

Deno.test("projects come by last use, worktrees after their repository, and mv repairs their links", async () => {
  await using home = fakeHome();
  home.env.PATH = Deno.env.get("PATH");
  const git = async (cwd, ...args) => {
    const { code, out, err } = await home.exec(
      ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", ...args],
      { cwd },
    );
    assert.equal(code, 0, err);
    return out;
  };
  await git(home.mkdir("code/repo"), "init");
  await git("code/repo", "commit", "--allow-empty", "-m", "first");
  await git("code/repo", "worktree", "add", "../tree");
  await git("code/repo", "worktree", "add", ".claude/worktrees/inner");
  for (const [age, name] of ["tree", "other", "repo"].entries()) {
    const id = home.session("claude", `code/${name}`, name), time = new Date(Date.now() - age * 1e6);
    Deno.utimeSync(transcript(home, home.path("code", name), id), time, time);
  }
  await home.aht("adopt", "--apply");
  await home.aht("mv", "code/repo", "code/main");
  await home.aht("mv", "code/tree", "code/branch");
  assert.deepEqual(await paths(home), ["code/main", "code/branch", "code/other"]);
  assert.doesNotMatch(await git("code/branch", "worktree", "list"), /prunable|repo|\/tree/);
  await git("code/main/.claude/worktrees/inner", "status");
});

Deno.test("operations are listed, and lineage takes a recorded path to the session's own folder", async () => {
  await using home = fakeHome();
  const id = home.session("codex", "code/a", "one");
  await home.aht("mv", "code/a", "code/b");
  await home.aht("cp", "code/b", "code/twin");
  await home.aht("mv", "code/b", "code/c");
  assert.deepEqual((await home.aht("operations")).operations.map(({ kind }) => kind), ["mv", "cp", "mv"]);
  const lineage = new Lineage(readLineage(lineageFile(home.path(".aht"))), home.context().platform.spelling);
  const [copy] = home.sessions("codex", "code/twin"),
    today = (session) => lineage.resolve("codex", session, home.path("code/a/x.ts"));
  assert.deepEqual([today(id), today(copy.id), lineage.originalOf("codex", copy.id).session], [
    home.path("code/c/x.ts"),
    home.path("code/twin/x.ts"),
    id,
  ]);
});

Deno.test("reconcile prints for people on a terminal and JSON into a pipe", async () => {
  await using home = fakeHome();
  home.session("claude", "code/paper", "one");
  const end = home.open("codex", "code/paper", home.session("codex", "code/paper", "two"));
  await home.aht("adopt", "--apply");
  await home.rename("code/paper", "code/thesis");
  assert.deepEqual((await home.shows("reconcile")).replaceAll("\\", "/").split("\n"), [
    "~/code/paper → ~/code/thesis",
    "  Claude Code  1 session, prompt history",
    "  Codex        1 session (1 is open and will follow when it ends)",
    "",
    "The watcher or aht reconcile --apply relinks what is open once it has ended.",
    "",
    "Nothing changed. Run again with --apply to do it.",
    "",
  ]);
  const { applied, moves: [{ from, to }] } = JSON.parse((await home.run(["reconcile"])).out);
  assert.deepEqual([applied, from, to], [false, home.path("code/paper"), home.path("code/thesis")]);
  end();
});
