import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { eventsOf } from "../../../src/agents/shared/conversation.ts";
import { fromExport, toImport } from "../../../src/agents/drivers/opencode/exported.ts";
import { idOfRemote } from "../../../src/agents/drivers/opencode/ids.ts";
import { filesBelow } from "../../../src/base/files.ts";
import { homeTests } from "../../support/fake_database.ts";
import { FakeHome, fakeHome } from "../../support/fake_home.ts";
import { slashed, WINDOWS } from "../../support/system.ts";
import { contract, packed, survey, unpack } from "../contract.ts";
import { DATA, database, fake, newId, say, tool } from "./fake.ts";

contract("opencode");

const test = homeTests("opencode", FakeHome);

function query(home, sql, ...values) {
  using db = database(home);
  return db.all(sql, ...values);
}

const patches = (home) =>
  query(home, "SELECT data ->> 'files' AS files FROM part WHERE data ->> 'type' = 'patch'").map(({ files }) => files);

function editInRepository(home, folder) {
  home.write(`${folder}/.git/opencode`, "repo1");
  const id = home.session("opencode", folder, "one");
  say(home, id, { role: "assistant" }, {
    type: "patch",
    hash: "a".repeat(40),
    files: [slashed(home.path(folder, "a.txt"))],
  });
  return id;
}

const eventsIn = async (home, folder) => {
  const { reader, sessions } = await packed(home, "opencode", folder);
  return sessions.flatMap((session) => [...eventsOf(reader, session)]);
};

test("snapshots and the project's folders follow, and a patch that git cannot vouch for names no file", async (home) => {
  editInRepository(home, "code/paper");
  const snapshots = (folder) => `${DATA}/snapshot/repo1/${hash("sha1", home.path(folder))}`;
  home.write(`${snapshots("code/paper")}/config`, `[core]\n\tworktree = ${home.path("code/paper")}\n`);
  home.write(
    `${snapshots("code/paper")}/objects/info/alternates`,
    `${slashed(home.path("code/paper/.git/objects"))}\n`,
  );
  assert.match(
    await home.shows("mv", "code/paper", "code/the #1"),
    /undo takes back earlier turns but not their edits/,
  );
  const moved = slashed(home.path("code/the #1"));
  assert.deepEqual([home.prompts("opencode", moved), patches(home)], [["one"], ["[]"]]);
  assert.equal(home.read(`${snapshots(moved)}/config`), `[core]\n\tworktree = "${moved}"\n`);
  assert.equal(home.read(`${snapshots(moved)}/objects/info/alternates`), `${moved}/.git/objects\n`);
  const folders = query(home, "SELECT worktree, directory FROM project JOIN project_directory ON project_id = id");
  assert.deepEqual(folders, [{ worktree: moved, directory: moved }]);
});

/** Renames a tracked repository that has a snapshot. Gives where a folder would have that snapshot's object. */
async function movedWithSnapshot(home) {
  editInRepository(home, "code/paper");
  const object = (folder) => `${DATA}/snapshot/repo1/${hash("sha1", home.path(folder))}/objects/aa/bb`;
  home.write(object("code/paper"), "tree");
  await home.aht("adopt", "--apply");
  await home.rename("code/paper", "code/thesis");
  return object;
}

test("snapshots that a session at the old path still needs are copied, not taken", async (home) => {
  const object = await movedWithSnapshot(home);
  editInRepository(home, "code/paper");
  await home.aht("reconcile", "--apply");
  assert.deepEqual(["code/paper", "code/thesis"].map((folder) => home.read(object(folder))), ["tree", "tree"]);
  assert.deepEqual(patches(home).sort(), [JSON.stringify([slashed(home.path("code/paper/a.txt"))]), "[]"]);
});

test("a plain folder that moves into a repository is listed under it", async (home) => {
  home.write("code/mono/.git/opencode", "repo1");
  home.session("opencode", "code/paper", "one");
  await home.aht("mv", "code/paper", "code/mono/paper");
  assert.deepEqual(query(home, "SELECT project_id, path FROM session"), [{ project_id: "repo1", path: "paper" }]);
  assert.equal(idOfRemote("git@GitHub.com:Acme/Demo.git"), "52e0f1f68f0d033d0affaccc491623507f90a429");
  assert.equal(idOfRemote("https://github.com/Acme/Demo/"), idOfRemote("git@GitHub.com:Acme/Demo.git"));
  assert.equal(idOfRemote("/srv/demo.git"), undefined);
});

test("a copy has its own subagents, counts its tokens once, and has no patch, share or permission", async (home) => {
  const id = editInRepository(home, "code/paper");
  const child = fake.begin(home, home.path("code/paper"), "look around", { parent_id: id });
  say(home, id, { role: "assistant" }, tool("task", { prompt: "look around" }, { metadata: { sessionId: child } }));
  query(home, `UPDATE session SET share_url = 'x', workspace_id = 'w', permission = '[{"action":"allow"}]'`);
  await home.aht("cp", "code/paper", "code/twin");
  const [copy, subagent] = query(
    home,
    "SELECT * FROM session WHERE directory = ? ORDER BY id",
    slashed(home.path("code/twin")),
  );
  assert.deepEqual([subagent.parent_id, copy.share_url, copy.workspace_id, copy.permission], [
    copy.id,
    null,
    null,
    null,
  ]);
  assert.deepEqual(patches(home), [JSON.stringify([slashed(home.path("code/paper/a.txt"))])]);
  const [ours, theirs] = [await eventsIn(home, "code/paper"), await eventsIn(home, "code/twin")];
  assert.deepEqual(theirs.map(({ id }) => id), ours.map(({ id }) => id));
  assert.equal(theirs.find(({ kind }) => kind === "subagent").session, subagent.id);
  assert.deepEqual(theirs.filter(({ kind }) => kind === "prompt").map(({ sidechain }) => sidechain), [undefined, true]);

  await home.aht("rollback", "--apply");
  const kept = filesBelow(home.path(".aht/kept")).map((name) => home.read(`.aht/kept/${name}`));
  assert.ok(kept.some((rows) => rows.includes(copy.id)), "removed rows are kept for good");
});

test("a copied repository gets an id of its own, unless it has sessions under the old one", async (home) => {
  editInRepository(home, "code/paper");
  await home.aht("cp", "code/paper", "code/twin");
  assert.notEqual(home.read("code/twin/.git/opencode"), home.read("code/paper/.git/opencode"));
  assert.deepEqual(home.prompts("opencode", "code/twin"), ["one"]);
  home.copy("code/paper", "code/used");
  home.session("opencode", "code/used", "two");
  assert.match(await home.shows("reconcile", "--apply"), /name the session/);
  assert.deepEqual([home.read("code/used/.git/opencode"), home.prompts("opencode", "code/used")], ["repo1", [
    "one",
    "two",
  ]]);
});

test("edits, to-dos, compactions, failures and limits are read", async (home) => {
  const id = home.session("opencode", "code/paper", "one"), assistant = { role: "assistant" };
  say(
    home,
    id,
    assistant,
    tool("write", { filePath: "/p/new", content: "x" }, { metadata: { exists: false } }),
    tool("edit", { filePath: "/p/old" }, { metadata: { diff: "@@ -1 +1 @@\n-a\n+b" } }),
    tool("apply_patch", {}, {
      metadata: { files: [{ filePath: "/p/added", type: "add", patch: "@@ -0,0 +1 @@\n+c" }] },
    }),
    tool("edit", { filePath: "/p/refused" }, { status: "error", error: "no" }),
    tool("todowrite", { todos: [{ content: "ship", status: "completed" }] }),
  );
  say(home, id, { ...assistant, summary: true }, { type: "text", text: "So far" });
  say(home, id, { ...assistant, error: { data: { statusCode: 429, message: "Slow down" } } });
  const events = Object.groupBy(await eventsIn(home, "code/paper"), ({ kind }) => kind);
  assert.deepEqual(
    events.edit.map(({ path, before, after, replacements }) => [path, before, after ?? replacements[0].new]),
    [
      ["/p/new", null, "x"],
      ["/p/old", undefined, "b\n"],
      ["/p/added", null, "c\n"],
    ],
  );
  assert.deepEqual(events.todos[0].items, [{ text: "ship", status: "done" }]);
  assert.deepEqual(events.usage.map(({ tokens }) => tokens), [{
    input: 120,
    output: 10,
    cacheRead: 30,
    cacheWrite: 0,
  }]);
  const texts = [events.title, events.compaction, events.limit, events.output.filter(({ failed }) => failed)];
  assert.deepEqual(texts.map(([{ text }]) => text), ["A title", "So far", "Slow down", "no"]);
});

test("an open session is idle, working or waiting, and a process without one holds its folder", async (home) => {
  const id = home.session("opencode", "code/paper", "one"), end = home.open("opencode", "code/paper", id);
  const states = async () => (await (await survey(home, "opencode")).live()).map((one) => [one.session, one.state]);
  assert.deepEqual(await states(), [[id, "idle"]]);
  say(home, id, { role: "user" });
  assert.deepEqual(await states(), [[id, "working"]]);
  say(home, id, { role: "assistant", time: {} }, tool("question", {}, { status: "running" }));
  assert.deepEqual(await states(), [[id, "waiting"]]);
  end();
  home.addProcess({ name: "opencode", args: ["opencode"], cwd: home.path("code/paper") });
  assert.deepEqual(await states(), [[undefined, "unknown"]]);
});

test("a bundle writes only its own session's rows, and says so when no database can be had", async (home) => {
  home.session("opencode", "code/paper", "one");
  const bundle = await packed(home, "opencode", "code/paper"), [file] = bundle.sessions[0].files;
  const stray = JSON.stringify({ table: "credential", row: { id: "x", value: "y" } });
  file.bytes = new TextEncoder().encode(`${file.bytes}${stray}\n`);
  await using far = fakeHome();
  assert.match((await unpack(far, "opencode", bundle, "src/q"))[0], /^failed.*is not on the PATH. Start opencode once/);
  far.write(...WINDOWS ? ["../bin/opencode.cmd", "@exit 1"] : ["../bin/opencode", "#!/bin/sh\nexit 1\n"], {
    mode: 0o755,
  });
  assert.match((await unpack(far, "opencode", bundle, "src/q"))[0], /^failed.*has not created it/);
  fake.install(far);
  assert.deepEqual(await unpack(far, "opencode", bundle, "src/q", { touched: 2e12 }), ["added"]);
  assert.deepEqual(query(far, "SELECT * FROM credential"), []);
  assert.deepEqual(query(far, "SELECT time_updated FROM session"), [{ time_updated: 2e12 }]);
});

test("a session goes out in the import format without patches, and comes back from an export", async (home) => {
  const id = editInRepository(home, "code/paper"), bundle = await packed(home, "opencode", "code/paper");
  const exported = toImport(bundle.sessions[0]);
  assert.ok(exported.info.id === id && !JSON.stringify(exported).includes('"patch"'));
  const returned = () => ({ ...bundle, sessions: [fromExport(JSON.stringify(exported))] });
  assert.deepEqual(await unpack(home, "opencode", returned(), "code/paper"), ["present"]);
  const info = { id: newId("msg"), role: "user", time: { created: Date.now() } };
  exported.messages.push({ info, parts: [{ id: newId("prt"), type: "text", text: "two" }] });
  assert.deepEqual(await unpack(home, "opencode", returned(), "code/paper"), ["continued"]);
  assert.deepEqual([home.prompts("opencode", "code/paper"), patches(home).length], [["one", "two"], 1]);
  assert.throws(() => fromExport("Session not found"), /not a session/);
});

test("its variables, other builds' databases and a root that ends in project are all followed", async (home) => {
  const places = [
    [{ XDG_DATA_HOME: home.path("xdg") }, "xdg/opencode/opencode.db"],
    [{ OPENCODE_DB: "work.sqlite" }, "xdg/opencode/work.sqlite"],
    [{}, `${DATA}/opencode-dev.db`],
    [{ AHT_ROOT_OPENCODE: home.mkdir("old/opencode/project") }, "old/opencode/opencode.db"],
  ];
  for (const [i, [env, path]] of places.entries()) {
    Object.assign(home.env, env);
    home.database = path;
    home.session("opencode", `code/p${i}`, "one");
    await home.aht("mv", `code/p${i}`, `code/q${i}`);
    await home.aht("cp", `code/q${i}`, `code/r${i}`);
    assert.deepEqual([`code/q${i}`, `code/r${i}`].flatMap((folder) => home.prompts("opencode", folder)), [
      "one",
      "one",
    ]);
  }
});

test("a database of another layout is reported and left alone", async (home) => {
  home.session("opencode", "code/paper", "one");
  query(home, "ALTER TABLE session RENAME COLUMN directory TO location");
  const before = home.snapshot(DATA);
  await home.run(["mv", "code/paper", "code/thesis"]);
  assert.match((await survey(home, "opencode")).problems[0], /layout that aht does not know \(no session.directory\)/);
  assert.deepEqual(home.snapshot(DATA), before);
});

test("sessions in both JSON layouts move, are copied and read, and unpack into a database", async (home) => {
  const folder = home.mkdir("code/paper"), time = { created: 1e12, updated: 1e12 };
  const keyed = (path) => `${DATA}/project/${home.path(path).replace(/^\//, "").replace(/\W/g, "-")}/storage/session`;
  const write = (id, info, messages, parts, more) => {
    home.write(`${info}/${id}.json`, { id, title: "Old", time, ...more });
    home.write(`${messages}/${id}/msg_1${id}.json`, { role: "user", time });
    home.write(`${parts}/msg_1${id}/prt_1${id}.json`, { type: "text", text: id });
    home.write(`${messages}/${id}/msg_2${id}.json`, { role: "assistant", time, path: { cwd: folder, root: folder } });
    home.write(`${parts}/msg_2${id}/prt_2${id}.json`, { type: "patch", hash: "a", files: [`${folder}/a.txt`] });
  };
  const first = keyed(folder), later = `${DATA}/storage`;
  write("ses_a", `${first}/info`, `${first}/message`, `${first}/part/ses_a`);
  write("ses_b", `${later}/session/global`, `${later}/message`, `${later}/part`, { directory: folder });
  await home.aht("mv", "code/paper", "code/thesis");
  const thesis = home.path("code/thesis");
  assert.deepEqual(home.json(`${keyed(thesis)}/message/ses_a/msg_2ses_a.json`).path, { cwd: thesis, root: thesis });
  assert.equal(home.json(`${later}/session/global/ses_b.json`).directory, thesis);
  assert.deepEqual(home.json(`${later}/part/msg_2ses_b/prt_2ses_b.json`).files, []);

  await home.aht("cp", "code/thesis", "code/twin");
  const typed = (await eventsIn(home, "code/twin")).filter(({ kind }) => kind === "prompt").map(({ text }) => text);
  assert.deepEqual([typed.sort(), home.exists(`${DATA}/opencode.db`)], [["ses_a", "ses_b"], false]);
  await home.aht("rollback", "--apply");
  assert.equal((await survey(home, "opencode")).history.sessions.length, 2);
  await using far = fakeHome();
  fake.install(far);
  await unpack(far, "opencode", await packed(home, "opencode", "code/thesis"), "src/q");
  assert.deepEqual(far.prompts("opencode", "src/q"), ["ses_a", "ses_b"]);
});

test("sessions under a repository's earlier id are reported and joined, and their patches name no file", async (home) => {
  editInRepository(home, "code/paper");
  home.session("opencode", "code/paper/figures", "below");
  const object = `${DATA}/snapshot/repo1/${hash("sha1", home.path("code/paper"))}/objects/aa/bb`;
  home.write(object, "tree");
  home.write("code/paper/.git/opencode", "repo2");
  home.session("opencode", "code/paper", "two");
  assert.match(await home.shows("doctor"), /OpenCode does not list[^\n]*~\/code\/paper[^\n]*\n +→ aht tidy --apply/);
  assert.deepEqual((await home.aht("tidy", "--apply")).orphans, []);
  assert.deepEqual(home.prompts("opencode", "code/paper"), ["one", "two"]);
  assert.deepEqual(home.prompts("opencode", "code/paper/figures"), ["below"]);
  assert.deepEqual([patches(home), home.read(object)], [["[]"], "tree"]);
  assert.doesNotMatch(await home.shows("doctor"), /aht tidy/);
});

test("a session under the id of a new origin is in place before OpenCode has noted that id", async (home) => {
  const origin = "git@example.com:acme/demo.git";
  editInRepository(home, "code/paper");
  home.write("code/paper/.git/opencode", idOfRemote(origin));
  home.session("opencode", "code/paper", "two");
  home.write("code/paper/.git/opencode", "repo1");
  home.write("code/paper/.git/config", `[remote "origin"]\n\turl = ${origin}\n`);
  assert.deepEqual((await home.aht("orphans")).orphans, []);
});

test("snapshots follow a moved repository although another has been used at its old path", async (home) => {
  const object = await movedWithSnapshot(home);
  home.write("code/paper/.git/opencode", "repo2");
  home.session("opencode", "code/paper", "two");
  await home.aht("reconcile", "--apply");
  assert.deepEqual([home.read(object("code/thesis")), home.prompts("opencode", "code/thesis")], ["tree", ["one"]]);
});
