// Forms of Claude Code's history that the recordings cannot have: those of editors, advisors and clean-ups.
import assert from "node:assert/strict";
import { join } from "node:path";
import { happened, trapsOf } from "../traps.ts";
import { bucket, message, transcript } from "./fake.ts";

const test = trapsOf("claude");
const text = (...parts) => parts.map((text) => ({ type: "text", text }));
const found = async (home, word) => (await home.aht("search", word)).hits.map(({ session }) => session);
const listed = async (home) => (await home.aht("sessions")).sessions.map(({ title }) => title);

function subagent(folder, id, task) {
  return [
    message(folder, id, "user", task, { isSidechain: true }),
    message(folder, id, "assistant", text("Ready."), { isSidechain: true }),
  ];
}

test("what editors, hooks and other agents inject is no prompt, and a quoted tag is", async (home, folder, id) => {
  home.append(
    transcript(home, folder, id),
    message(folder, id, "user", text("<ide_opened_file>a.txt is open</ide_opened_file>", "two")),
    message(folder, id, "user", "<system-reminder>Be brief</system-reminder>\nthree"),
    message(folder, id, "user", "<user-prompt-submit-hook>checked</user-prompt-submit-hook>"),
    message(
      folder,
      id,
      "user",
      'Another Claude session sent a message:\n<teammate-message id="a">hi</teammate-message>',
    ),
    message(folder, id, "user", "go on", { origin: { kind: "auto-continuation" } }),
    message(folder, id, "user", "why is <system-reminder>this</system-reminder> shown"),
  );
  assert.deepEqual((await happened(home, "claude", "prompt")).map(({ text }) => text), [
    "one",
    "two",
    "three",
    "why is <system-reminder>this</system-reminder> shown",
  ]);
});

test("an advisor's tokens count under its own model", async (home, folder, id) => {
  const record = message(folder, id, "assistant", text("Fine"));
  const advice = { type: "advisor_message", model: "advisor", input_tokens: 900, output_tokens: 40 };
  record.message.usage.iterations = [{ type: "message", input_tokens: 120, output_tokens: 8 }, advice];
  home.append(transcript(home, folder, id), record);
  const calls = (await happened(home, "claude", "usage")).slice(-2);
  assert.deepEqual(calls.map(({ model, tokens }) => [model, tokens.input]), [["claude-test", 120], ["advisor", 900]]);
});

test("a summary is the title only of the session that has its message", async (home, folder, id) => {
  const answer = home.records(transcript(home, folder, id)).find(({ type }) => type === "assistant");
  const summary = { type: "summary", summary: "Oven repair", leafUuid: answer.uuid };
  assert.deepEqual(await listed(home), ["one"]);
  home.append(transcript(home, folder, home.session("claude", "code/paper", "a poem")), summary);
  home.append(transcript(home, folder, crypto.randomUUID()), summary);
  home.write(transcript(home, folder, crypto.randomUUID()), "");
  assert.deepEqual((await listed(home)).sort(), ["Oven repair", "a poem"]);
  assert.equal((await home.aht("report")).totals.sessions, 2);
  home.append(transcript(home, folder, id), { ...summary, summary: "Oven timer" });
  assert.deepEqual((await listed(home)).sort(), ["Oven timer", "a poem"]);
});

test("a subagent that lies beside its session follows it into a copy", async (home, folder, id) => {
  home.append(transcript(home, folder, "agent-1a2b3c4d"), ...subagent(folder, id, "count quokkas"));
  await home.aht("cp", "code/paper", "code/twin");
  const { sessions } = await home.aht("sessions", "code/twin");
  const { hits } = await home.aht("search", "quokkas", "--project", "code/twin");
  assert.deepEqual(hits.map(({ parent }) => parent), sessions.map(({ session }) => session));
  assert.notEqual(sessions[0].session, id);
});

test("what a subagent writes while its session rests is found", async (home, folder, id) => {
  const path = join(bucket(home, folder), id, "subagents", "agent-a1.jsonl");
  home.append(path, ...subagent(folder, id, "look around"));
  assert.deepEqual(await found(home, "quokkas"), []);
  home.append(path, ...subagent(folder, id, "count quokkas"));
  assert.deepEqual(await found(home, "quokkas"), [id]);
});

test("subagents whose session is gone are found, moved, backed up and restored", async (home, folder) => {
  const id = crypto.randomUUID();
  const pathIn = (folder) => join(bucket(home, home.path(folder)), id, "subagents", "agent-a1.jsonl");
  home.append(pathIn("code/paper"), ...subagent(folder, id, "count quokkas"));
  assert.deepEqual(await found(home, "quokkas"), [id]);
  await home.aht("mv", "code/paper", "code/thesis");
  const moved = home.read(pathIn("code/thesis"));
  await home.aht("backup");
  home.remove(".claude/projects");
  await home.aht("restore", "--all", "--apply");
  assert.equal(home.read(pathIn("code/thesis")), moved);
  assert.deepEqual(home.prompts("claude", "code/thesis"), ["one"]);
});

test("what a clean-up leaves of a session does not hide the whole one in the backups", async (home, folder, id) => {
  home.append(join(bucket(home, folder), id, "subagents", "agent-a1.jsonl"), ...subagent(folder, id, "count quokkas"));
  home.carryOn("claude", "code/paper", id, "remember otter17");
  await home.aht("backup");
  assert.deepEqual(await found(home, "otter17"), [id]);
  home.remove(transcript(home, folder, id));
  assert.deepEqual(await found(home, "otter17"), [id]);
  await home.aht("backup");
  assert.deepEqual(await found(home, "otter17"), [id]);
  await home.aht("restore", "--all", "--apply");
  assert.deepEqual(home.sessions("claude", "code/paper"), [{ id, prompts: ["one", "remember otter17"] }]);
});

test("a notice that joins a turn is no prompt, and leaves the queue in order", async (home, folder, id) => {
  const queue = (operation, content) => ({ type: "queue-operation", operation, content, timestamp: `${content}` });
  home.append(
    transcript(home, folder, id),
    queue("enqueue", "<task-notification>done</task-notification>"),
    queue("enqueue", "two"),
    queue("remove"),
    message(folder, id, "assistant", text("Seen.")),
    queue("dequeue"),
    message(folder, id, "user", "two"),
  );
  assert.deepEqual((await happened(home, "claude", "prompt")).map(({ text }) => text), ["one", "two"]);
});
