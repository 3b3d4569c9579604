import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { homeTests } from "../../support/fake_database.ts";
import { FakeHome } from "../../support/fake_home.ts";
import { lowered } from "../../support/system.ts";
import { contract, survey } from "../contract.ts";
import { database, fake } from "./fake.ts";

contract("aethon");
const test = homeTests("aethon", FakeHome);
const memory = (key) => `.aethon/memory/projects/project-${hash("sha256", key).slice(0, 16)}`;

test("the list of projects, tabs, labels and memory follow, and another machine's project stays", async (home) => {
  const [paper, other] = ["code/paper", "code/other"].map((folder) => home.mkdir(folder)),
    thesis = home.path("code/thesis");
  for (const folder of [paper, other]) fake.begin(home, folder, folder, "default");
  using db = database(home);
  const save = (key, value) => db.insert("kv_store", { namespace: "state", key, value });
  const saved = (key) => JSON.parse(db.all("SELECT value FROM kv_store WHERE key = ?", key)[0].value);
  const remote = { id: "far", path: paper, hostId: "remote:1" };
  save("projects.json", {
    activeId: "new",
    projects: [{ id: "p1", path: paper }, remote, { id: "new", path: thesis }],
  });
  save("session_ui_snapshot", { tabs: [{ cwd: paper }, { cwd: other }] });
  db.all("UPDATE session_tabs SET custom_label = 'Plan', label_cwd = ?", paper);
  db.insert("session_local_messages", { tab_id: "default", message_id: "m", cwd: paper, payload_json: { cwd: paper } });
  home.write(`${memory(`aethon-project:p1:${lowered(paper)}`)}/meta.json`, { root: paper });
  home.write(`${memory(`aethon-project:p1:${lowered(paper)}`)}/MEMORY.md`, "Use tabs.");

  await home.aht("mv", "code/paper", "code/thesis");
  assert.deepEqual([home.prompts("aethon", thesis), home.prompts("aethon", other)], [[paper], [other]]);
  assert.deepEqual(saved("projects.json"), { activeId: "p1", projects: [{ id: "p1", path: thesis }, remote] });
  assert.deepEqual(saved("session_ui_snapshot").tabs, [{ cwd: thesis }, { cwd: other }]);
  assert.equal(home.read(`${memory(`aethon-project:p1:${lowered(thesis)}`)}/MEMORY.md`), "Use tabs.");

  await home.aht("cp", "code/thesis", "code/twin");
  const twin = home.path("code/twin"), [{ id }] = home.sessions("aethon", twin);
  assert.equal(home.read(`${memory(`cwd:${lowered(twin)}`)}/MEMORY.md`), "Use tabs.");
  assert.equal(home.read(`.aethon/sessions/${id}/label.txt`), "Plan");
  assert.deepEqual(home.records(`.aethon/sessions/${id}/aethon-chat.jsonl`), [{ cwd: twin }]);
});

test("an install from before the database is relinked in its files", async (home) => {
  const cwd = home.mkdir("code/paper"), thesis = home.path("code/thesis");
  const prompt = { type: "message", id: "e1", message: { role: "user", content: "one" } };
  home.append(".aethon/sessions/tab/s.jsonl", { type: "session", id: "s1", timestamp: new Date(1e12), cwd }, prompt);
  home.append(".aethon/sessions/tab/aethon-chat.jsonl", { role: "system", text: cwd, cwd });
  home.write(".aethon/projects.json", { projects: [{ id: "p1", path: cwd }] });
  await home.aht("mv", "code/paper", "code/thesis");
  assert.equal(home.json(".aethon/projects.json").projects[0].path, thesis);
  assert.deepEqual(home.records(".aethon/sessions/tab/aethon-chat.jsonl"), [{
    role: "system",
    text: cwd,
    cwd: thesis,
  }]);
  assert.deepEqual(home.sessions("aethon", thesis), [{ id: "s1", prompts: ["one"] }]);
});

test("a database of another layout is reported", async (home) => {
  home.session("aethon", "code/paper", "one");
  using db = database(home);
  db.all("ALTER TABLE sessions RENAME COLUMN cwd TO folder");
  const { problems, items } = await survey(home, "aethon");
  assert.deepEqual([/no sessions.cwd/.test(problems[0]), items], [true, []]);
});
