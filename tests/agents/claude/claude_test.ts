import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { eventsOf } from "../../../src/agents/shared/conversation.ts";
import { fakeHome } from "../../support/fake_home.ts";
import { contract, packed } from "../contract.ts";
import { bucket, message, transcript } from "./fake.ts";

contract("claude");

const memory = (home, folder, name = "MEMORY.md") => join(bucket(home, home.path(folder)), "memory", name);
const recalled = (home, folder) =>
  home.records(".claude/history.jsonl").filter(({ project }) => project === home.path(folder)).map(({ display }) =>
    display
  );

Deno.test("claude: keys are those that the real program makes", async () => {
  await using home = fakeHome();
  const A = "a".repeat(190);
  const keys = {
    "/home/dev/My Proj.v2_x": "-home-dev-My-Proj-v2-x",
    "/home/dev/a😀b": "-home-dev-a--b",
    [`/home/dev/${A}`]: `-home-dev-${A}`,
    [`/home/dev/${A}b`]: `-home-dev-${A}-barng9`,
    [`/home/dev/${A}c/\u00e9😀x`]: `-home-dev-${A}-lqu2ab`,
    [`/home/dev/${A}/${A}/deep`]: `-home-dev-${A}-jxarjb`,
    "C:\\Users\\me\\p": "C--Users-me-p",
  };
  for (const [path, key] of Object.entries(keys)) assert.equal((await home.aht("encode", path)).key, key);
});

Deno.test("claude: a move only appends to a transcript, and keeps its time and mode", async () => {
  await using home = fakeHome();
  const long = `code/${"long".repeat(30)}/${"path".repeat(30)}`, id = home.session("claude", "code/paper", "one");
  const old = transcript(home, home.path("code/paper"), id), time = new Date("2026-12-20T10:00:00.123Z");
  home.write(join(bucket(home, home.path("code/paper")), id, "tool-results", "big.txt"), "large output");
  home.write(old, new Uint8Array([0xff, 0xfe, 0x7b]), { append: true });
  Deno.utimeSync(old, time, time);
  const before = Deno.readFileSync(old), { mode } = Deno.statSync(old);
  await home.aht("mv", "code/paper", long);
  const moved = transcript(home, home.path(long), id);
  assert.deepEqual(Deno.readFileSync(moved).subarray(0, before.length), before);
  assert.deepEqual(home.records(moved).at(-1), { type: "relocated", sessionId: id, relocatedCwd: home.path(long) });
  assert.deepEqual([Deno.statSync(moved).mtime, Deno.statSync(moved).mode], [time, mode]);
  assert.equal(home.read(join(bucket(home, home.path(long)), id, "tool-results", "big.txt")), "large output");
  assert.ok(!home.exists(bucket(home, home.path("code/paper"))));
});

Deno.test("claude: memory and up-arrow history trade places in a swap, and move when no session is left", async () => {
  await using home = fakeHome();
  for (const name of ["a", "b"]) {
    home.remove(transcript(home, home.path("code", name), home.session("claude", `code/${name}`, `typed in ${name}`)));
    home.write(memory(home, `code/${name}`), `memory of ${name}`);
  }
  await home.aht("adopt", "--apply");
  await home.swap("code/a", "code/b");
  await home.aht("reconcile", "--apply");
  assert.deepEqual([home.read(memory(home, "code/a")), home.read(memory(home, "code/b"))], [
    "memory of b",
    "memory of a",
  ]);
  assert.deepEqual([recalled(home, "code/a"), recalled(home, "code/b")], [["typed in b"], ["typed in a"]]);
});

Deno.test("claude: memory waits with an open session, and nothing moves onto it", async () => {
  await using home = fakeHome();
  const [id] = ["a", "b"].map((name) => {
    home.write(memory(home, `code/${name}`), `memory of ${name}`);
    return home.session("claude", `code/${name}`, name);
  });
  await home.aht("adopt", "--apply");
  const end = home.open("claude", "code/a", id);
  await home.swap("code/a", "code/b");
  await home.aht("reconcile", "--apply");
  assert.equal(home.read(memory(home, "code/a")), "memory of a");
  end();
  await home.aht("reconcile", "--notify");
  assert.deepEqual([home.read(memory(home, "code/a")), home.read(memory(home, "code/b"))], [
    "memory of b",
    "memory of a",
  ]);
  assert.deepEqual([home.prompts("claude", "code/a"), recalled(home, "code/b")], [["b"], ["a"]]);
});

Deno.test("claude: folders with one key are split by owner, and both keep the memory", async () => {
  await using home = fakeHome();
  home.session("claude", "code/论文", "paper");
  home.session("claude", "code/项目", "project");
  home.write(memory(home, "code/论文"), "shared");
  await home.aht("adopt", "--apply");
  await home.aht("mv", "code/论文", "code/thesis");
  assert.deepEqual([home.prompts("claude", "code/thesis"), home.prompts("claude", "code/项目")], [["paper"], [
    "project",
  ]]);
  assert.deepEqual([home.read(memory(home, "code/thesis")), home.read(memory(home, "code/项目"))], [
    "shared",
    "shared",
  ]);
});

Deno.test("claude: a memory file that clashes is kept outside the store, and the others join", async () => {
  await using home = fakeHome();
  home.session("claude", "code/paper", "one");
  for (const [folder, name] of [["paper", "MEMORY.md"], ["paper", "style.md"], ["thesis", "MEMORY.md"]]) {
    home.write(memory(home, `code/${folder}`, name), `${folder} ${name}`);
  }
  const { kept } = await home.aht("mv", "code/paper", "code/thesis");
  assert.deepEqual(kept.map(({ keptAt }) => home.read(keptAt)), ["paper MEMORY.md"]);
  assert.equal(home.read(memory(home, "code/thesis")), "thesis MEMORY.md\npaper MEMORY.md\n");
  assert.equal(home.read(memory(home, "code/thesis", "style.md")), "paper style.md");
});

Deno.test("claude: a new folder at the old path keeps its own memory and prompts", async () => {
  await using home = fakeHome();
  home.session("claude", "code/paper", "old");
  home.write(memory(home, "code/paper", "old.md"), "old");
  await home.aht("adopt", "--apply");
  await home.rename("code/paper", "code/thesis");
  home.session("claude", "code/paper", "new");
  home.write(memory(home, "code/paper", "new.md"), "new");
  await home.aht("reconcile", "--apply");
  assert.deepEqual(
    [home.read(memory(home, "code/thesis", "old.md")), home.read(memory(home, "code/paper", "new.md"))],
    ["old", "new"],
  );
  assert.deepEqual([recalled(home, "code/thesis"), recalled(home, "code/paper")], [["old"], ["new"]]);
});

function configure(home) {
  const folder = home.path("code/paper");
  const entry = {
    hasTrustDialogAccepted: true,
    allowedTools: ["Bash"],
    mcpServers: { db: { command: join(folder, "db.sh") } },
  };
  home.write(".claude.json", {
    theme: "dark",
    githubRepoPaths: { "acme/paper": [folder] },
    projects: { [folder]: entry },
  });
  home.session("claude", "code/paper", "one");
}

Deno.test("claude: local MCP servers follow the very same directory, and trust does not", async () => {
  await using home = fakeHome();
  configure(home);
  await home.aht("mv", "code/paper", "code/thesis");
  assert.deepEqual(home.json(".claude.json"), {
    theme: "dark",
    githubRepoPaths: { "acme/paper": [home.path("code/thesis")] },
    projects: {
      [home.path("code/paper")]: { hasTrustDialogAccepted: true },
      [home.path("code/thesis")]: {
        allowedTools: ["Bash"],
        mcpServers: { db: { command: home.path("code/thesis/db.sh") } },
      },
    },
  });
  assert.ok(!home.exists(".claude.json.lock"));
});

Deno.test("claude: a folder that only carries the marker gets the history and no settings", async () => {
  await using home = fakeHome();
  configure(home);
  await home.aht("adopt", "--apply");
  home.copy("code/paper", "code/twin");
  await home.aht("reconcile", "--apply");
  home.copy("code/paper", "code/other-disk");
  home.remove("code/paper");
  const { notes } = await home.aht("reconcile", "--apply");
  assert.deepEqual(home.prompts("claude", "code/other-disk"), ["one"]);
  assert.deepEqual(Object.keys(home.json(".claude.json").projects), [home.path("code/paper")]);
  assert.match(notes[0], /MCP servers and allowed tools of .* stay/);
});

function checkpoint(home, folder, id, trackingPath, parent) {
  const backup = { backupFileName: "abc@v1", version: 1, realParentDir: home.path(parent) };
  home.write(`.claude/file-history/${id}/abc@v1`, "before");
  home.append(
    transcript(home, home.path(folder), id),
    { type: "file-history-snapshot", messageId: "m1", snapshot: { trackedFileBackups: {} } },
    { type: "file-history-delta", messageId: "m2", snapshotMessageId: "m1", trackingPath, backup },
  );
}
const deltas = (home, folder) =>
  home.records(transcript(home, home.path(folder), home.sessions("claude", folder)[0].id)).filter(({ backup }) =>
    backup
  );

Deno.test("claude: checkpoints name the new folder after each move, also when another project takes the old path", async () => {
  await using home = fakeHome();
  checkpoint(home, "code/a", home.session("claude", "code/a", "one"), "src/x.ts", "code/a/src");
  home.session("claude", "code/other", "two");
  await home.aht("adopt", "--apply");
  await home.aht("mv", "code/a", "code/b");
  await home.aht("mv", "code/other", "code/a");
  await home.swap("code/a", "code/b");
  await home.aht("reconcile", "--apply");
  assert.deepEqual(
    deltas(home, "code/a").map(({ backup }) => backup.realParentDir),
    ["a", "b", "a"].map((name) => home.path("code", name, "src")),
  );
});

Deno.test("claude: nothing in a copy's or a moved session's checkpoints names the old folder's files", async () => {
  await using home = fakeHome();
  const id = home.session("claude", "code/paper/sub", "one");
  checkpoint(home, "code/paper/sub", id, home.path("code/paper/top.txt"), "code/paper");
  home.write(memory(home, "code/paper/sub"), "memory");
  const prompt = { type: "attachment", attachment: { systemPrompt: [`Write to ${memory(home, "code/paper/sub")}`] } };
  home.append(transcript(home, home.path("code/paper/sub"), id), prompt);
  await home.aht("cp", "code/paper", "code/twin");
  await home.aht("mv", "code/paper", "code/thesis");
  for (const name of ["twin", "thesis"]) {
    const files = deltas(home, `code/${name}/sub`).map((
      { trackingPath, backup },
    ) => [trackingPath, backup.realParentDir]);
    assert.deepEqual(files, [[home.path("code", name, "top.txt"), home.path("code", name)]]);
    assert.equal(home.read(memory(home, `code/${name}/sub`)), "memory");
  }
  const [copy] = home.sessions("claude", "code/twin/sub");
  assert.equal(home.read(`.claude/file-history/${copy.id}/abc@v1`), "before");
  const { attachment } = home.records(transcript(home, home.path("code/twin/sub"), copy.id)).find(({ attachment }) =>
    attachment
  );
  assert.deepEqual(attachment.systemPrompt, [`Write to ${memory(home, "code/twin/sub")}`]);
  assert.deepEqual(recalled(home, "code/twin/sub"), ["one"]);
});

Deno.test("claude: a bucket that another tool renamed belongs to the folder that it is named for", async () => {
  await using home = fakeHome();
  home.session("claude", "code/paper", "one");
  await home.rename("code/paper", "code/thesis");
  await home.rename(bucket(home, home.path("code/paper")), bucket(home, home.path("code/thesis")));
  await home.aht("adopt", "--apply");
  await home.rename("code/thesis", "code/book");
  await home.aht("reconcile", "--apply");
  assert.deepEqual(home.prompts("claude", "code/book"), ["one"]);
});

Deno.test("claude: one id never gets two files, and a diverged twin gets a fresh id", async () => {
  await using home = fakeHome();
  const ids = ["same", "ahead", "diverged"].map((prompt) => home.session("claude", "code/paper", prompt));
  await home.aht("adopt", "--apply");
  home.copy(bucket(home, home.path("code/paper")), bucket(home, home.path("code/thesis")));
  home.carryOn("claude", "code/paper", ids[1], "more");
  home.carryOn("claude", "code/paper", ids[2], "ours");
  home.carryOn("claude", "code/thesis", ids[2], "theirs");
  await home.aht("mv", "code/paper", "code/thesis");
  const found = home.sessions("claude", "code/thesis").map(({ id, prompts }) => `${ids.indexOf(id)} ${prompts}`).sort();
  assert.deepEqual(found, ["-1 diverged,ours", "0 same", "1 ahead,more", "2 diverged,theirs"]);
  assert.deepEqual(home.sessions("claude", "code/paper"), []);
});

Deno.test("claude: a pid file whose pid another process has now holds nothing up", async () => {
  await using home = fakeHome();
  const end = home.open("claude", "code/paper", home.session("claude", "code/paper", "one"));
  end();
  home.addProcess({ pid: end.pid, name: "vim", startTicks: "99", startedAt: Date.now() + 60_000 });
  await home.aht("mv", "code/paper", "code/thesis");
  assert.deepEqual(home.prompts("claude", "code/thesis"), ["one"]);
});

Deno.test("claude: a store that CLAUDE_CONFIG_DIR once named is relinked without the variable", async () => {
  await using home = fakeHome();
  const id = home.session("claude", "code/paper", "work account");
  await home.rename(".claude", "work");
  await home.run(["adopt", "--apply"], { env: { CLAUDE_CONFIG_DIR: home.path("work") } });
  await home.aht("mv", "code/paper", "code/thesis");
  assert.ok(home.exists(join("work/projects", basename(bucket(home, home.path("code/thesis"))), `${id}.jsonl`)));
});

Deno.test("claude: records become events", async () => {
  await using home = fakeHome();
  const folder = home.path("code/paper"), id = home.session("claude", "code/paper", "one");
  const hunk = { oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ["-a", "+b"] };
  home.append(
    transcript(home, folder, id),
    message(folder, id, "user", "<command-name>/clear</command-name>"),
    message(folder, id, "user", "injected", { isMeta: true }),
    message(folder, id, "user", "the summary", { isCompactSummary: true }),
    message(folder, id, "user", [{ type: "tool_result", content: "ok" }], {
      toolUseResult: { filePath: "/x", originalFile: "a\n", structuredPatch: [hunk] },
    }),
    message(folder, id, "assistant", [{ type: "text", text: "Limit reached" }], {
      isApiErrorMessage: true,
      apiError: "usage_limit_reached",
      quotaLimits: { resetsAt: 1_800_000_000 },
    }),
    { type: "custom-title", customTitle: "Greeting" },
    { type: "user", message: null },
  );
  home.append(
    join(bucket(home, folder), id, "subagents/agent-1.jsonl"),
    message(folder, id, "user", "task", { isSidechain: true }),
  );
  home.write(`.claude/tasks/${id}/1.json`, { id: "1", subject: "Translate", status: "completed" });
  const { reader, sessions: [session] } = await packed(home, "claude", "code/paper"),
    events = [...eventsOf(reader, session)];
  const of = (kind, field) => events.filter((event) => event.kind === kind).map((event) => event[field]);
  assert.deepEqual([of("prompt", "text"), of("prompt", "sidechain")], [["one", "task"], [undefined, true]]);
  assert.deepEqual([of("compaction", "text"), of("title", "text"), of("limit", "resetsAt")], [["the summary"], [
    "Greeting",
  ], [1.8e12]]);
  assert.deepEqual([of("edit", "before"), of("edit", "replacements")], [["a\n"], [[{
    old: "a\n",
    new: "b\n",
    line: 1,
  }]]]);
  assert.deepEqual(of("todos", "items"), [[{ text: "Translate", status: "done" }]]);
  assert.deepEqual(of("usage", "tokens")[0], { input: 120, output: 8, cacheRead: 0, cacheWrite: 0 });
});

Deno.test("claude: a bucket that is a link to another place counts, and a link to a bucket does not count twice", async () => {
  await using home = fakeHome();
  for (const name of ["a", "b"]) home.session("claude", `code/${name}`, name);
  const [a, b, alias] = ["a", "b", "alias"].map((name) => bucket(home, home.path("code", name)));
  await home.rename(a, "synced/a");
  Deno.symlinkSync(home.path("synced/a"), a, { type: "junction" });
  Deno.symlinkSync(b, alias, { type: "junction" });
  assert.equal((await home.aht("backends")).backends[0].sessions, 2);
  await home.aht("mv", "code/a", "code/moved");
  assert.deepEqual(home.prompts("claude", "code/moved"), ["a"]);
});
