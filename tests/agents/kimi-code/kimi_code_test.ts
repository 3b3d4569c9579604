import assert from "node:assert/strict";
import { join } from "node:path";
import { bucketName } from "../../../src/agents/drivers/kimi-code/layout.ts";
import { contract, survey } from "../contract.ts";
import { happened, liveStates, stagingTest, trapsOf } from "../traps.ts";
import { key, loop, recall, record, sessionFolder, wire } from "./fake.ts";

const NAME = "kimi-code", CATALOG = ".kimi-code/projects.json", test = trapsOf(NAME);
const inRepository = (home) => home.write("code/paper/.git/worktrees/tree/HEAD", "");

contract(NAME);
stagingTest(NAME, ".kimi-code");

Deno.test("kimi-code: keys are the ones that Kimi Code makes", () => {
  assert.deepEqual(
    ["p", "My Proj.v2_x", "Café 日本", "日本語", "l".repeat(60)].map((name) => bucketName(`/home/dev/code/${name}`)),
    [
      "wd_p_314da802e1ef",
      "wd_my-proj.v2_x_2377df4fa0e3",
      "wd_caf_e5ea0b909ad6",
      "wd_workspace_6f3ef2ae2d17",
      `wd_${"l".repeat(40)}_206f2b7a2877`,
    ],
  );
});

test("a subfolder's session and its subagent run in the copy, and it can leave the repository", async (home) => {
  const folder = home.path("code/paper/figures"),
    id = home.session(NAME, folder, "sub"),
    helper = "agents/agent-0/wire.jsonl";
  home.append(join(sessionFolder(home, folder, id), helper), record("environment.set_binding", { cwd: folder }));
  await home.aht("cp", "code/paper", "code/twin");
  const twin = home.path("code/twin/figures"), [copy] = home.sessions(NAME, twin);
  assert.equal(home.records(join(sessionFolder(home, twin, copy.id), helper)).at(-1).cwd, twin);
  await home.aht("mv", "code/paper/figures", "code/figures");
  assert.deepEqual([home.prompts(NAME, "code/figures"), home.prompts(NAME, "code/paper")], [["sub"], ["one"]]);
}, inRepository);

test("a worktree keeps its sessions when only the main checkout moves", async (home, folder) => {
  home.write("code/tree/.git", `gitdir: ${folder}/.git/worktrees/tree`);
  home.session(NAME, "code/tree", "in the worktree");
  await home.aht("mv", "code/paper", "code/thesis");
  home.write("code/tree/.git", `gitdir: ${home.path("code/thesis")}/.git/worktrees/tree`);
  assert.deepEqual(home.prompts(NAME, "code/tree"), ["in the worktree"]);
}, inRepository);

test("an open session in a worktree makes the move of the main checkout wait, not fail", async (home, folder) => {
  home.write("code/tree/.git", `gitdir: ${folder}/.git/worktrees/tree`);
  const end = home.open(NAME, "code/tree", home.session(NAME, "code/tree", "in the worktree"));
  assert.equal((await home.run(["mv", "code/paper", "code/thesis"])).code, 0);
  home.write("code/tree/.git", `gitdir: ${home.path("code/thesis")}/.git/worktrees/tree`);
  end();
  await home.aht("reconcile", "--apply");
  assert.deepEqual([home.prompts(NAME, "code/tree"), home.prompts(NAME, "code/thesis")], [["in the worktree"], [
    "one",
  ]]);
}, inRepository);

test("a move only appends to the transcript, takes the companions, and leaves trust", async (home, folder, id) => {
  const target = home.path("code/thesis"), before = home.read(wire(home, folder, id));
  for (const kind of ["workspace-trust", "file-history"]) home.write(`.kimi-code/${kind}/${key(folder)}`, {});
  await home.aht("mv", "code/paper", "code/thesis");
  assert.ok(home.read(wire(home, target, id)).startsWith(before));
  assert.equal(home.records(wire(home, target, id)).at(-1).originCwd, folder);
  assert.deepEqual(Object.keys(home.json(CATALOG).projects), [key(target)]);
  const companions = ["workspace-trust", "file-history"].map((kind) => `.kimi-code/${kind}/${key(target)}`);
  assert.deepEqual([...companions, recall(target), recall(folder)].map((path) => home.exists(path)), [
    false,
    true,
    true,
    false,
  ]);
});

test("the older catalog is edited, and no newer one is made beside it", async (home) => {
  home.write(".kimi-code/workspaces.json", { version: 1, workspaces: home.json(CATALOG).projects });
  home.remove(CATALOG);
  await home.aht("mv", "code/paper", "code/thesis");
  const { workspaces } = home.json(".kimi-code/workspaces.json");
  assert.deepEqual([Object.values(workspaces).map(({ root }) => root), home.exists(CATALOG)], [[
    home.path("code/thesis"),
  ], false]);
});

test("a desktop project keeps its key, in the store that KIMI_CODE_HOME names", async (home, folder) => {
  await home.rename(`.kimi-code/sessions/${key(folder)}`, ".kimi-code/sessions/wm_1");
  home.write(CATALOG, home.read(CATALOG).replace(key(folder), "wm_1"));
  await home.rename(".kimi-code", "work");
  home.env.KIMI_CODE_HOME = home.path("work");
  await home.aht("mv", "code/paper", "code/thesis");
  const { projects } = home.json("work/projects.json");
  assert.deepEqual([Object.keys(projects), projects.wm_1.root], [["wm_1"], home.path("code/thesis")]);
});

test("a catalog of a later format is reported, and nothing changes", async (home) => {
  home.write(CATALOG, { ...home.json(CATALOG), schema_version: 3 });
  const before = home.snapshot(".kimi-code/sessions");
  await home.run(["mv", "code/paper", "code/thesis"]);
  assert.deepEqual(home.snapshot(".kimi-code/sessions"), before);
  assert.match((await survey(home, NAME)).problems.join(), /projects\.json is not in a format/);
});

test("an open session is idle, working or waiting", async (home, folder, id) => {
  home.open(NAME, folder, id);
  const seen = await liveStates(home, NAME);
  for (
    const next of [
      record("turn.prompt", {}),
      record("interaction.request", { id: "a", kind: "approval", request: { action: "run make" } }),
      record("interaction.resolved", { id: "a" }),
    ]
  ) {
    home.append(wire(home, folder, id), next);
    seen.push(...await liveStates(home, NAME));
  }
  assert.deepEqual(seen, ["idle", "working", "waiting: run make", "working"]);
});

test("edits, to-dos, compactions, usage and limits are read", async (home, folder, id) => {
  home.append(
    wire(home, folder, id),
    record("file_history.tracked", { path: "a.txt", entry: { key: "file-history/f@v1" } }),
    ...["made", "failed"].flatMap((toolCallId) => [
      loop("tool.call", { toolCallId, name: "Edit", args: { path: "a.txt", old_string: "x", new_string: "y" } }),
      loop("tool.result", { toolCallId, result: { output: "", isError: toolCallId === "failed" } }),
    ]),
    record("tools.update_store", { key: "todo", value: [{ title: "Test", status: "done" }] }),
    record("context.apply_compaction", { summary: "So far" }),
    record("usage.record", { model: "k2", usage: { inputOther: 5, output: 2, inputCacheRead: 9 } }),
    record("turn.ended", { reason: "failed", error: { code: "provider.rate_limit", message: "Slow down" } }),
  );
  assert.deepEqual(await happened(home, NAME, "backup", "edit", "todos", "compaction", "usage", "limit"), [
    { kind: "backup", path: "a.txt", file: "session/agents/main/file-history/f@v1" },
    { kind: "edit", path: "a.txt", callId: "made", replacements: [{ old: "x", new: "y" }] },
    { kind: "todos", items: [{ text: "Test", status: "done" }] },
    { kind: "compaction", text: "So far" },
    { kind: "usage", model: "k2", tokens: { input: 5, output: 2, cacheRead: 9, cacheWrite: 0 } },
    { kind: "limit", text: "Slow down" },
  ]);
});

test("turns that were taken over from another store are read once", async (home, folder, id) => {
  const message = (role, text) =>
    record("context.append_message", { message: { role, content: [{ type: "text", text }] } });
  const prompt = record("turn.prompt", { input: [{ type: "text", text: "two" }], origin: { kind: "user" } });
  home.append(wire(home, folder, id), prompt, message("user", "two"), message("assistant", "Done."));
  assert.deepEqual((await happened(home, NAME, "prompt", "answer")).map(({ text }) => text), [
    "one",
    "Noted.",
    "two",
    "Done.",
  ]);
});
