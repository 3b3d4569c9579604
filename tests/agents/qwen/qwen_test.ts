import assert from "node:assert/strict";
import { join } from "node:path";
import { fakeHome } from "../../support/fake_home.ts";
import { contract, packed, survey, unpack } from "../contract.ts";
import { eventsIn, statesOf, testsOf } from "../pi/support.ts";
import { bucket, chat, hashed, record } from "./fake.ts";

contract("qwen");
const test = testsOf("qwen");

const system = (folder, id, subtype, systemPayload) =>
  record(folder, id, "system", undefined, { subtype, systemPayload });

function snapshot(folder, id, path) {
  const backup = { backupFileName: "abc@v1", version: 1, backupTime: "2027-01-02T07:00:00.000Z" };
  const snapshots = [{ promptId: `${id}########0`, trackedFileBackups: { [path]: backup } }];
  return system(folder, id, "file_history_snapshot", { snapshots });
}

test("a copy rewinds its own files, has its own backups and enters its own worktree", async (home) => {
  const id = home.session("qwen", "code/paper/sub", "one"), folder = home.path("code/paper/sub");
  home.append(chat(home, folder, id), snapshot(folder, id, home.path("code/paper/a.txt")));
  home.write(chat(home, folder, id, "worktree.json"), { worktreePath: join(folder, ".qwen/worktrees/w") });
  home.write(`.qwen/file-history/${id}/abc@v1`, "hello");
  home.write(`.qwen/todos/${id}.json`, { sessionId: id });
  await home.aht("mv", "code/paper", "code/thesis");
  await home.aht("cp", "code/thesis", "code/twin");
  for (const root of ["code/thesis", "code/twin"]) {
    const folder = home.path(root, "sub"), [{ id }] = home.sessions("qwen", folder);
    assert.deepEqual(
      home.records(chat(home, folder, id)).at(-1).systemPayload,
      snapshot(folder, id, home.path(root, "a.txt")).systemPayload,
    );
    assert.deepEqual(
      home.json(chat(home, folder, id, "worktree.json")).worktreePath,
      join(folder, ".qwen/worktrees/w"),
    );
    assert.deepEqual([home.read(`.qwen/file-history/${id}/abc@v1`), home.json(`.qwen/todos/${id}.json`)], ["hello", {
      sessionId: id,
    }]);
  }
});

test("a session that Qwen itself took to another folder belongs to that folder", async (home) => {
  const id = home.session("qwen", "code/first", "one"), folder = home.mkdir("code/paper");
  await home.rename(bucket(home, home.path("code/first")), bucket(home, folder));
  home.write(chat(home, folder, id, "runtime.json"), { work_dir: folder });
  await home.aht("mv", "code/paper", "code/thesis");
  assert.deepEqual(home.prompts("qwen", "code/thesis"), ["one"]);
});

test("memory, typed prompts and the earliest releases' sessions trade places in a swap", async (home) => {
  const files = (folder) => [
    join(bucket(home, home.path(folder)), "memory/MEMORY.md"),
    join(hashed(home, home.path(folder)), "chats/session-1.json"),
  ];
  for (const folder of ["code/a", "code/b"]) {
    home.session("qwen", folder, folder);
    for (const file of files(folder)) home.write(file, folder);
  }
  await home.aht("adopt", "--apply");
  await home.swap("code/a", "code/b");
  await home.aht("reconcile", "--apply");
  for (const [folder, other] of [["code/a", "code/b"], ["code/b", "code/a"]]) {
    const typed = home.json(join(hashed(home, home.path(folder)), "logs.json")).map(({ message }) => message);
    assert.deepEqual([...files(folder).map((file) => home.read(file)), ...typed], [other, other, other]);
  }
});

test("memory that two folders share stays for the one that stays", async (home) => {
  for (const folder of ["code/a-b", "code/a_b"]) home.session("qwen", folder, folder);
  const memory = (folder) => join(bucket(home, home.path(folder)), "memory/MEMORY.md");
  home.write(memory("code/a-b"), "lynx42");
  await home.aht("mv", "code/a-b", "code/c");
  assert.deepEqual([home.read(memory("code/a_b")), home.read(memory("code/c"))], ["lynx42", "lynx42"]);
});

test("with a runtime folder, backups are still kept in Qwen's home", async (home) => {
  const id = home.session("qwen", "code/paper", "one"), touched = 1_900_000_000_000;
  home.write(`.qwen/file-history/${id}/abc@v1`, "hello");
  await using far = fakeHome();
  far.write(".qwen/settings.json", { advanced: { runtimeOutputDir: "~/runtime" } });
  await unpack(far, "qwen", await packed(home, "qwen", "code/paper"), "src/q", { touched });
  assert.equal((await survey(far, "qwen")).history.sessions[0].bucket.startsWith(far.path("runtime")), true);
  assert.equal(Deno.statSync(far.path(".qwen/file-history", id)).mtime.getTime(), touched);
});

test("a registered session is open once, a headless run counts, and a file of another form is reported", async (home) => {
  const id = home.session("qwen", "code/paper", "one"), folder = home.path("code/paper");
  home.open("qwen", "code/paper", id);
  assert.deepEqual(await statesOf(home, "qwen"), ["working"]);
  home.carryOn("qwen", "code/paper", id, "two");
  home.addProcess({ name: "node", args: ["node", "/usr/bin/qwen", "-p", "x"], cwd: folder });
  assert.deepEqual(await statesOf(home, "qwen"), ["idle", "unknown"]);
  home.append(chat(home, folder, "other"), { format: "other" });
  assert.match(`${(await survey(home, "qwen")).problems}`, /other.jsonl could not be read: it does not begin/);
});

test("backups, titles, compactions, limits, subagents and usage are read", async (home) => {
  const id = home.session("qwen", "code/paper", "one"), folder = home.path("code/paper");
  const refusal = { "event.name": "qwen-code.api_error", status_code: 429, error_message: "Slow down" };
  home.append(
    chat(home, folder, id),
    record(folder, id, "user", [{ text: "A task has ended" }], { provenance: "system" }),
    record(folder, id, "assistant", [
      { text: "Hmm", thought: true },
      { functionCall: { id: "c", name: "agent", args: { description: "Scout" } } },
    ]),
    snapshot(folder, id, "a.txt"),
    snapshot(folder, id, "a.txt"),
    system(folder, id, "custom_title", { customTitle: "Greeting", titleSource: "manual" }),
    system(folder, id, "chat_compression", { compressedHistory: [{ parts: [{ text: "So far" }] }] }),
    system(folder, id, "ui_telemetry", { uiEvent: refusal }),
  );
  const events = await eventsIn(home, "qwen", "code/paper");
  assert.deepEqual(
    ["context", "prompt", "answer", "subagent", "backup", "title", "compaction", "limit"].flatMap(events),
    [
      { folder, version: "0.24.4" },
      { text: "one" },
      { text: "Noted.", model: "test" },
      { text: "Scout" },
      { path: "a.txt", file: "file-history/abc@v1" },
      { text: "Greeting", chosen: true },
      { text: "So far" },
      { text: "Slow down" },
    ],
  );
  assert.deepEqual(events("usage")[0].tokens, { input: 90, output: 10, cacheRead: 30, cacheWrite: 0 });
});
