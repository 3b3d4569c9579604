import assert from "node:assert/strict";
import { join } from "node:path";
import { bucket } from "../agents/claude/fake.ts";
import { fakeHome, MOVABLE_AGENTS } from "../support/fake_home.ts";
import { typed } from "../support/system.ts";

const orphaned = async (home) => (await home.aht("orphans")).orphans.map(({ orig_path }) => orig_path);
const bind = (home, from, to) => home.aht("bind", "--from", from, "--to", to, "--apply");

Deno.test("every agent's history of a folder that moved before aht ran is found, bound and rolled back", async () => {
  await using home = fakeHome();
  const agents = MOVABLE_AGENTS, ids = {};
  for (const agent of agents) ids[agent] = await home.session(agent, "code/paper", "otter17");
  home.session("claude", "code/paper/figures", "heron23");
  home.session("claude", "code/paper2", "lynx42");
  await home.rename("code/paper", "Documents/paper");
  const before = home.snapshot();

  const [orphan] = (await home.aht("orphans", "--match")).orphans;
  assert.deepEqual([orphan.orig_path, orphan.orig_exists], [home.path("code/paper"), false]);
  assert.equal(orphan.sessions, orphan.agents.length);
  assert.equal(orphan.candidates[0].path, home.path("Documents/paper"));
  assert.match(await home.shows("bind", "--from", "code/paper", "--to", "Documents/paper"), /Nothing changed/);
  assert.deepEqual(home.snapshot(), before);

  const { operation } = await bind(home, "~/code/paper/", "Documents/paper");
  for (const agent of agents) assert.ok(home.prompts(agent, "Documents/paper").includes("otter17"), agent);
  assert.deepEqual(home.prompts("claude", "Documents/paper/figures"), ["heron23"]);
  assert.deepEqual(home.prompts("claude", "code/paper2"), ["lynx42"]);
  assert.deepEqual(await orphaned(home), []);
  assert.ok(home.exists("Documents/paper/.aht/.project-id") && !home.exists(".aht/claims.json"));
  assert.equal((await home.aht("operations")).operations[0].id, operation);

  home.carryOn("claude", "Documents/paper", ids.claude, "since");
  home.session("claude", "Documents/paper", "new here");
  await home.aht("rollback", "--apply");
  assert.deepEqual(home.prompts("claude", "code/paper"), ["otter17", "since"]);
  assert.deepEqual(home.prompts("claude", "Documents/paper"), ["new here"]);
  assert.deepEqual(home.prompts("codex", "code/paper"), ["otter17"]);
  assert.ok(!home.exists(".aht/claims.json"));
});

Deno.test("a renamed ancestor is offered as one fix, which leaves a deleted project's history alone", async () => {
  await using home = fakeHome();
  for (const name of ["shop", "blog", "deep/api", "deleted"]) home.session("codex", `work/${name}`, name);
  home.remove("work/deleted");
  await home.rename("work", "clients");
  const { fixes } = await home.aht("orphans", "--match");
  assert.deepEqual(fixes.map(({ from, to, sessions }) => [from, to, sessions]), [[
    home.path("work"),
    home.path("clients"),
    3,
  ]]);
  assert.match(
    await home.shows("orphans", "--match"),
    new RegExp(`aht bind --from ${typed(home, "work")} --to ${typed(home, "clients")} --apply`),
  );
  await bind(home, "work", "clients");
  assert.deepEqual(home.prompts("codex", "clients/deep/api"), ["deep/api"]);
  assert.deepEqual(await orphaned(home), [home.path("work/deleted")]);
  assert.ok(!home.exists("clients/.aht"));
});

Deno.test("history joins that of a parent folder, and a rollback takes back only what came", async () => {
  await using home = fakeHome();
  home.session("claude", "code/app", "outer");
  home.session("claude", "code/app/web", "inner");
  for (const [folder, name] of [["code/app", "a.md"], ["code/app/web", "b.md"]]) {
    home.write(join(bucket(home, home.path(folder)), "memory", name), name);
  }
  await home.aht("adopt", "--apply");
  await bind(home, "code/app/web", "code/app");
  assert.deepEqual(home.prompts("claude", "code/app"), ["inner", "outer"]);
  const { notes } = await home.aht("rollback", "--apply");
  assert.deepEqual([home.prompts("claude", "code/app"), home.prompts("claude", "code/app/web")], [["outer"], [
    "inner",
  ]]);
  assert.equal(home.read(join(bucket(home, home.path("code/app")), "memory/a.md")), "a.md");
  assert.match(notes.join(), /merged with the memory/);
});

Deno.test("one session moves into the project that it built, and the others stay", async () => {
  await using home = fakeHome();
  for (const agent of ["claude", "codex"]) {
    const id = home.session(agent, ".", "build it");
    home.session(agent, ".", "something else");
    await home.aht("bind", "--session", id.slice(0, 13), "--to", home.mkdir("code/built"), "--apply");
    assert.deepEqual([home.prompts(agent, "code/built"), home.prompts(agent, ".")], [["build it"], ["something else"]]);
  }
  await home.aht("rollback", "--apply");
  assert.deepEqual([home.prompts("codex", "code/built"), home.prompts("claude", "code/built")], [[], ["build it"]]);
});

Deno.test("an open session waits, and follows its project even if that moves again", async () => {
  await using home = fakeHome();
  const id = home.session("claude", "code/paper", "open one");
  home.session("claude", "code/paper", "closed one");
  const end = home.open("claude", "code/paper", id);
  await home.rename("code/paper", "code/thesis");
  assert.equal((await bind(home, "code/paper", "code/thesis")).bound[0].agents[0].waiting, 1);
  assert.deepEqual([home.prompts("claude", "code/paper"), await orphaned(home)], [["open one"], []]);
  assert.equal((await bind(home, "code/paper", "code/thesis")).bound[0].agents[0].waiting, 1);
  end();
  await home.rename("code/thesis", "code/book");
  await home.aht("reconcile", "--apply");
  assert.deepEqual(home.prompts("claude", "code/book"), ["closed one", "open one"]);
});

Deno.test("a rollback calls off what still waits", async () => {
  await using home = fakeHome();
  const end = home.open("claude", "code/paper", home.session("claude", "code/paper", "open one"));
  await bind(home, "code/paper", home.mkdir("code/other"));
  await home.aht("rollback", "--apply");
  end();
  await home.aht("reconcile", "--apply");
  assert.deepEqual(home.prompts("claude", "code/paper"), ["open one"]);
});

Deno.test("a missing tracked project is orphaned, and keeps its id in a fresh clone until that is rolled back", async () => {
  await using home = fakeHome();
  home.session("claude", "code/paper", "otter17");
  const [{ uuid }] = (await home.aht("adopt", "--apply")).planned;
  home.write("dev/paper/file", "work");
  home.remove("code/paper");
  const { orphans: [orphan], gone } = await home.aht("tidy");
  assert.deepEqual([orphan.uuid, gone[0].uuid, orphan.candidates[0].path], [uuid, uuid, home.path("dev/paper")]);
  await home.aht("tidy", "--relink", uuid, "--to", "dev/paper", "--apply");
  assert.deepEqual([home.read("dev/paper/.aht/.project-id").trim(), home.prompts("claude", "dev/paper")], [uuid, [
    "otter17",
  ]]);
  await home.aht("rollback", "--apply");
  await home.aht("reconcile", "--apply");
  assert.deepEqual([home.exists("dev/paper/.aht"), await orphaned(home)], [false, [home.path("code/paper")]]);
});

Deno.test("a tracked project that has moved is known by its marker", async () => {
  await using home = fakeHome();
  home.session("claude", "code/paper", "otter17");
  await home.aht("adopt", "--apply");
  await home.rename("code/paper", "dev/thesis");
  home.mkdir("dev/paper");
  const [{ candidates: [best] }] = (await home.aht("orphans", "--match")).orphans;
  assert.ok(best.path === home.path("dev/thesis") && best.reasons.includes("marker"));
  await bind(home, "code/paper", "dev/thesis");
  assert.deepEqual(home.prompts("claude", "dev/thesis"), ["otter17"]);
  assert.deepEqual((await home.aht("projects")).projects.map(({ real_path }) => real_path), [best.path]);
  await home.aht("rollback", "--apply");
  assert.deepEqual(home.prompts("claude", "code/paper"), ["otter17"]);
});

Deno.test("a store's name works for suggest-matches and bind, unless folders share it", async () => {
  await using home = fakeHome();
  home.session("claude", "code/my_app", "otter17");
  await home.rename("code/my_app", "code/my-app.v2");
  const [{ store }] = (await home.aht("orphans")).orphans;
  assert.equal(home.path(".claude/projects", store), bucket(home, home.path("code/my_app")));
  const suggested = JSON.parse(
    (await home.run(["suggest-matches", `--store=${store}`, "--roots", "code", "--limit", "1"])).out,
  );
  assert.deepEqual([suggested.store, suggested.orig_leaf, suggested.n_file_refs], [store, "my_app", 0]);
  assert.deepEqual(suggested.candidates.map(({ path }) => path), [home.path("code/my-app.v2")]);

  home.session("claude", "code/my/app", "neighbour");
  assert.equal((await home.run(["bind", `--store=${store}`, "--to", "code/my-app.v2", "--apply"])).code, 2);
  assert.ok(
    (await home.aht("orphans", "--match")).orphans[0].candidates.some(({ reasons }) =>
      reasons.includes("exact-encode")
    ),
  );
  await home.aht("bind", "--store", "code/my_app", "--to", "code/my-app.v2", "--apply");
  assert.deepEqual([home.prompts("claude", "code/my-app.v2"), home.prompts("claude", "code/my/app")], [["otter17"], [
    "neighbour",
  ]]);
});

Deno.test("bad input and a target that another project claims change nothing", async () => {
  await using home = fakeHome();
  home.session("claude", "code/other", "theirs");
  await home.aht("adopt", "--apply");
  home.session("claude", "code/paper", "otter17");
  await home.rename("code/other", "code/elsewhere");
  await home.rename("code/paper", "code/other");
  const before = home.snapshot();
  for (
    const [code, message, ...args] of [
      [3, /Another tracked project/, "--from", "code/paper", "--to", "code/other"],
      [3, /was moved or copied/, "--from", "code/paper", "--to", "code/elsewhere"],
      [2, /There is no folder/, "--from", "code/paper", "--to", "code/nowhere"],
      [2, /No agent has history/, "--from", "code/pape", "--to", "code"],
      [2, /There is no session/, "--session", "", "--to", "code"],
      [2, /Say which history/, "--to", "code"],
    ]
  ) {
    const result = await home.run(["bind", ...args, "--apply"]);
    assert.equal(result.code, code, result.err);
    assert.match(result.err, message);
  }
  assert.deepEqual(home.snapshot(), before);
});

Deno.test("binding a folder that still exists leaves the history of its subfolders where it can be found", async () => {
  await using home = fakeHome();
  for (const folder of [".", "code/used", "code/lost"]) home.session("claude", folder, folder);
  home.remove("code/lost");
  const { notes } = await bind(home, "~", home.mkdir("dev/built"));
  assert.deepEqual(["dev/built", "code/used", "code/lost"].map((folder) => home.prompts("claude", folder)), [["."], [
    "code/used",
  ], ["code/lost"]]);
  assert.equal(notes.filter((note) => /stays: there is no/.test(note)).length, 2);
});

Deno.test("history is not attached to the home folder or the root, unless the home folder was renamed", async () => {
  await using home = fakeHome();
  home.session("claude", "code/gone", "otter");
  home.remove("code/gone");
  for (const to of ["~", "/", ".."]) {
    const { code, err } = await home.run(["bind", "--from", "code/gone", "--to", to, "--apply"]);
    assert.deepEqual([code, home.prompts("claude", "code/gone")], [2, ["otter"]]);
    assert.match(err, /cannot be a project/);
  }
  home.session("claude", "../former/code/a", "heron");
  await home.rename("../former/code/a", "code/a");
  home.remove("../former");
  await home.aht("bind", "--from", "../former", "--to", "~", "--apply");
  assert.deepEqual(home.prompts("claude", "code/a"), ["heron"]);
});

Deno.test("a bind line is offered only for a folder that is clearly the one", async () => {
  await using home = fakeHome();
  home.session("claude", "code/tax-report", "otter");
  home.remove("code/tax-report");
  const isOffered = async () => /aht bind --from/.test(await home.shows("orphans", "--match"));
  home.mkdir("code/bug-report");
  assert.match(await home.shows("orphans", "--match"), /bug-report +similar name\nNo folder is clearly the one/);
  assert.equal(await isOffered(), false);
  home.mkdir("Documents/tax-report");
  assert.equal(await isOffered(), true);
  home.mkdir("Desktop/tax-report");
  assert.equal(await isOffered(), false);
});
