import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { fakeHome } from "../../support/fake_home.ts";
import { contract, survey } from "../contract.ts";
import { happened, liveStates, stagingTest, trapsOf } from "../traps.ts";
import { event, inSession, workspace } from "./fake.ts";

const NAME = "copilot", REWIND = "rewind-file-snapshots/index.json", test = trapsOf(NAME);
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

contract(NAME);
stagingTest(NAME, ".copilot");

function rewindIndex(folder) {
  const path = join(folder, "a.txt"), encodedPath = { encoding: "unix-bytes", data: Buffer.from(path).toString("hex") };
  const file = { path, preimage: { kind: "absent" }, postimage: { kind: "content", resolvedPath: path, encodedPath } };
  return { schema: 1, snapshots: [{ files: { [sha256(path).slice(0, 32)]: file } }] };
}

test("the rewind list and the repository follow a move and a copy", async (home, folder, id) => {
  const target = home.path("code/no #2"), twin = home.path("code/twin");
  home.write(inSession(id, REWIND), rewindIndex(folder));
  await home.aht("mv", "code/paper", target);
  await home.aht("cp", target, twin);
  for (const place of [target, twin]) {
    const [{ id }] = home.sessions(NAME, place);
    assert.deepEqual([home.json(inSession(id, REWIND)), workspace(home, id).git_root], [rewindIndex(place), place]);
  }
}, (home) => home.write("code/paper/.git/HEAD", ""));

test("a rewind list of an unknown format reaches no other folder", async (home, folder, id) => {
  home.write(inSession(id, REWIND), { ...rewindIndex(folder), schema: 2 });
  await home.aht("cp", "code/paper", "code/twin");
  assert.match(await home.shows("mv", "code/paper", "code/thesis"), /set aside/);
  assert.deepEqual(Object.keys(home.snapshot(".copilot")).filter((name) => name.includes("index.json")), []);
});

test("the index and the sidebar follow a move, and approvals do not", async (home, folder, id) => {
  const target = home.path("code/thesis"), sidebar = (cwd) => `.copilot/sidebar-sessions-state/${sha256(cwd)}.json`;
  using index = new DatabaseSync(home.path(".copilot/session-store.db"));
  index.exec("CREATE TABLE sessions (id, cwd); CREATE TABLE session_files (id, session_id, file_path)");
  index.prepare("INSERT INTO sessions VALUES (?, ?)").run(id, folder);
  index.prepare("INSERT INTO session_files VALUES (1, ?, ?)").run(id, join(folder, "a.txt"));
  home.write(sidebar(folder), { schemaVersion: 1, cwd: folder, sessionIds: [id] });
  home.write(".copilot/permissions-config.json", { locations: { [folder]: {} } });
  await home.aht("mv", "code/paper", "code/thesis");
  const row = index.prepare("SELECT cwd, file_path FROM sessions, session_files").get();
  assert.deepEqual(Object.values(row), [target, join(target, "a.txt")]);
  assert.deepEqual([home.json(sidebar(target)).sessionIds, home.exists(sidebar(folder))], [[id], false]);
  assert.deepEqual(Object.keys(home.json(".copilot/permissions-config.json").locations), [folder]);
});

test("with the older folder as the root, both layouts move, copy and are read", async (home, folder) => {
  const older = ".copilot/history-session-state",
    chatMessages = [{ role: "user", content: "old<reminder>x</reminder>" }];
  home.write(`${older}/session_abc_1.json`, {
    sessionId: "abc",
    startTime: "2025-09-26T15:09:16Z",
    cwd: folder,
    chatMessages,
  });
  home.write(".aht/config.json", { backend_roots: { copilot: home.path(older) } });
  assert.deepEqual((await happened(home, NAME, "prompt")).map(({ text }) => text), ["one", "old"]);
  await home.aht("mv", "code/paper", "code/thesis");
  await home.aht("cp", "code/thesis", "code/twin");
  assert.deepEqual([home.prompts(NAME, "code/thesis"), home.prompts(NAME, "code/twin")], [["one"], ["one"]]);
  const folders = Object.keys(home.snapshot(older)).map((name) => home.json(join(older, name)).cwd);
  assert.deepEqual(folders.sort(), [home.path("code/thesis"), home.path("code/twin")]);
});

test("a workspace file that cannot be read is reported and left alone", async (home, _folder, id) => {
  home.write(inSession(id, "workspace.yaml"), "cwd: [");
  await home.run(["mv", "code/paper", "code/thesis"]);
  assert.equal(home.read(inSession(id, "workspace.yaml")), "cwd: [");
  assert.match((await survey(home, NAME)).problems.join(), /no workspace\.yaml that aht can read/);
});

test("an open session is idle, working or waiting", async (home, folder, id) => {
  home.open(NAME, folder, id);
  const seen = await liveStates(home, NAME);
  home.write(".copilot/open-sessions-state.json", { [id]: { working: true } });
  for (const type of ["permission.requested", "permission.completed"]) {
    home.append(
      inSession(id, "events.jsonl"),
      event(type, { requestId: "a", permissionRequest: { fullCommandText: "make" } }),
    );
    seen.push(...await liveStates(home, NAME));
  }
  assert.deepEqual(seen, ["idle", "waiting: make", "working"]);
});

test("to-dos that are still in the database's log are read and copied", async (home, _folder, id) => {
  using database = new DatabaseSync(home.path(inSession(id, "session.db")));
  database.exec(
    "PRAGMA journal_mode = WAL; CREATE TABLE todos (title, status); INSERT INTO todos VALUES ('Test', 'done')",
  );
  assert.deepEqual(await happened(home, NAME, "todos"), [{ kind: "todos", items: [{ text: "Test", status: "done" }] }]);
  await home.aht("cp", "code/paper", "code/twin");
  using copy = new DatabaseSync(home.path(inSession(home.sessions(NAME, "code/twin")[0].id, "session.db")));
  assert.equal(copy.prepare("SELECT title FROM todos").get().title, "Test");
});

test("edits, usage, limits and titles are read, and a skill's text is no prompt", async (home, _folder, id) => {
  const usage = { model: "gpt", inputTokens: 14, outputTokens: 2, cacheReadTokens: 9 };
  home.write(inSession(id, "workspace.yaml"), "name: 'Notes: 1'\nuser_named: true\n", { append: true });
  home.append(
    inSession(id, "events.jsonl"),
    event("user.message", { content: "a skill", source: "skill-pdf" }),
    event("tool.execution_start", {
      toolCallId: "c",
      toolName: "str_replace_editor",
      arguments: { command: "str_replace", path: "a", old_str: "x", new_str: "y" },
    }),
    event("tool.execution_complete", { toolCallId: "c", success: true }),
    event("session.usage_record", { usage }),
    event("session.shutdown", { modelMetrics: { gpt: { usage } } }),
    event("session.error", { errorType: "quota", message: "Used up" }),
  );
  assert.deepEqual(await happened(home, NAME, "prompt", "edit", "usage", "limit", "title"), [
    { kind: "prompt", text: "one" },
    { kind: "edit", path: "a", replacements: [{ old: "x", new: "y" }], callId: "c" },
    { kind: "usage", model: "gpt", tokens: { input: 5, output: 2, cacheRead: 9, cacheWrite: 0 } },
    { kind: "limit", text: "Used up" },
    { kind: "title", text: "Notes: 1", chosen: true },
  ]);
});

Deno.test("copilot: the older folder's name in the settings stands for the whole store, once", async () => {
  await using home = fakeHome();
  home.session("copilot", "code/paper", "one");
  for (const names of [["history-session-state"], ["history-session-state", "session-state"]]) {
    const { backends } = await home.aht("backends", "--set-root", ...names.map((name) => `copilot=~/.copilot/${name}`));
    assert.equal(backends.find(({ name }) => name === "copilot").sessions, 1);
  }
});
