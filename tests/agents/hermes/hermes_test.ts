import assert from "node:assert/strict";
import { eventsOf } from "../../../src/agents/shared/conversation.ts";
import { sleep } from "../../../src/base/locks.ts";
import { fakeDatabase, homeTests } from "../../support/fake_database.ts";
import { FakeHome } from "../../support/fake_home.ts";
import { contract, packed, survey } from "../contract.ts";
import { call, database, fake, say } from "./fake.ts";

contract("hermes");
const test = homeTests("hermes", FakeHome);

test("chats stay out, continuations follow, and a copy has its own parents, titles and no prompt", async (home) => {
  const folder = home.mkdir("code/paper"), first = fake.begin(home, folder, "one", { title: "Plan" });
  await sleep(2);
  fake.begin(home, folder, "two", { parent_session_id: first, cwd: null, git_repo_root: null, title: null });
  const chat = fake.begin(home, folder, "private", { source: "telegram" });
  say(home, first, { role: "user", content: `\0json:${JSON.stringify([{ type: "text", text: "a picture" }])}` });
  await home.aht("mv", "code/paper", "code/thesis");
  await home.aht("cp", "code/thesis", "code/twin");
  using db = database(home);
  assert.deepEqual(db.all("SELECT id FROM sessions WHERE cwd = ?", folder), [{ id: chat }]);
  const [copy, next] = db.all("SELECT * FROM sessions WHERE cwd = ? ORDER BY started_at", home.path("code/twin"));
  assert.deepEqual([copy.title, copy.system_prompt, next.parent_session_id], ["Plan (2)", null, copy.id]);
  const { reader, sessions } = await packed(home, "hermes", "code/twin");
  const typed = sessions.flatMap((session) => [...eventsOf(reader, session)]).filter(({ kind }) => kind === "prompt");
  assert.deepEqual(typed.map(({ text }) => text), ["one", "a picture", "two"]);
  await home.aht("rollback", "--apply");
  assert.equal(db.all("SELECT id FROM sessions").length, 3);
});

test("a profile's sessions and the list of projects follow a swap", async (home) => {
  home.database = ".hermes/profiles/work/state.db";
  const [a, b] = ["code/a", "code/b"].map((folder) => (home.session("hermes", folder, folder), home.path(folder)));
  using list = fakeDatabase(
    home,
    ".hermes/projects.db",
    "CREATE TABLE projects (id, primary_path); CREATE TABLE project_folders (project_id, path, label, PRIMARY KEY (project_id, path))",
  );
  list.insert("projects", { id: "p", primary_path: a });
  for (const path of [a, b]) list.insert("project_folders", { project_id: "p", path, label: path });
  await home.aht("adopt", "--apply");
  await home.swap("code/a", "code/b");
  await home.aht("reconcile", "--apply");
  await home.aht("cp", "code/b", "code/c");
  assert.deepEqual(["a", "b", "c"].flatMap((name) => home.prompts("hermes", `code/${name}`)), [
    "code/b",
    "code/a",
    "code/a",
  ]);
  assert.deepEqual(list.all("SELECT primary_path FROM projects"), [{ primary_path: b }]);
  assert.deepEqual(list.all("SELECT path, label FROM project_folders ORDER BY path"), [{ path: a, label: b }, {
    path: b,
    label: a,
  }]);
});

test("edits, to-dos, subagents, summaries and totals are read, and rewound turns are not", async (home) => {
  const id = fake.begin(home, home.mkdir("code/paper"), "one", { input_tokens: 9, output_tokens: 4 });
  say(
    home,
    id,
    { role: "user", content: "taken back", active: 0 },
    { role: "user", content: "So far", _compressed_summary: 1 },
    call("write_file", { path: "new.txt", content: "x" }),
    { role: "tool", tool_call_id: "call_1", tool_name: "write_file", content: { bytes_written: 1 } },
    call("delegate_task", { goal: "look around" }),
    {
      role: "tool",
      tool_name: "patch",
      content: { success: true, diff: "@@ -0,0 +1 @@\n+y", files_modified: ["old.txt"] },
    },
    { role: "tool", tool_name: "todo", content: { todos: [{ content: "ship", status: "in_progress" }] } },
  );
  const { reader, sessions: [session] } = await packed(home, "hermes", "code/paper");
  const { prompt, compaction, subagent, edit, todos, usage } = Object.groupBy(
    eventsOf(reader, session),
    ({ kind }) => kind,
  );
  assert.deepEqual([...prompt, ...compaction, ...subagent].map(({ text }) => text), ["one", "So far", "look around"]);
  assert.deepEqual(edit.map(({ path, after, replacements }) => [path, after ?? replacements[0].new]), [
    ["new.txt", "x"],
    ["old.txt", "y\n"],
  ]);
  assert.deepEqual(todos[0].items, [{ text: "ship", status: "in_progress" }]);
  assert.deepEqual(usage[0].tokens, { input: 9, output: 4, cacheRead: 0, cacheWrite: 0 });
});

test("a running turn counts as open, the gateway does not, and another layout is reported", async (home) => {
  const [id, other] = ["one", "two"].map((prompt) => home.session("hermes", "code/paper", prompt));
  using db = database(home);
  db.insert("session_turn_leases", { conversation_id: id, expires_at: Date.now() / 1000 + 600 });
  db.insert("session_turn_leases", { conversation_id: other, expires_at: 1 });
  home.addProcess({ name: "hermes", args: ["hermes", "gateway"], cwd: home.path("code/paper") });
  assert.deepEqual((await (await survey(home, "hermes")).live()).map((one) => [one.session, one.state]), [[
    id,
    "working",
  ]]);
  db.all("ALTER TABLE sessions DROP COLUMN cwd");
  assert.match((await survey(home, "hermes")).problems[0], /no sessions.cwd/);
});
