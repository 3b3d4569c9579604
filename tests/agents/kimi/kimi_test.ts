import assert from "node:assert/strict";
import { join } from "node:path";
import { contract, survey } from "../contract.ts";
import { happened, stagingTest, trapsOf } from "../traps.ts";
import { bucket, CATALOG, message } from "./fake.ts";

const NAME = "kimi", test = trapsOf(NAME);

contract(NAME);
stagingTest(NAME, ".kimi");

test("the entry, extra folders and an early single file follow, and a remote entry stays", async (home, folder, id) => {
  const target = home.path("code/thesis"), remote = { path: folder, kaos: "ssh" };
  home.write(CATALOG, { work_dirs: [remote, ...home.json(CATALOG).work_dirs] });
  home.write(join(bucket(folder), id, "state.json"), { additional_dirs: [join(folder, "data")] });
  home.append(join(bucket(folder), "early.jsonl"), { role: "user", content: "early" });
  Deno.utimeSync(home.path(bucket(folder), "early.jsonl"), 1000, 1000);
  assert.deepEqual((await happened(home, NAME, "prompt")).map(({ text }) => text).sort(), ["early", "one"]);
  await home.aht("mv", "code/paper", "code/thesis");
  assert.deepEqual(home.prompts(NAME, target), ["early", "one"]);
  assert.deepEqual(home.json(CATALOG).work_dirs, [remote, { path: target, kaos: "local", last_session_id: id }]);
  assert.deepEqual(home.json(join(bucket(target), id, "state.json")).additional_dirs, [join(target, "data")]);
});

test("no session moves while the catalog cannot be read", async (home, folder, id) => {
  await home.aht("adopt", "--apply");
  home.write(CATALOG, { folders: {} });
  await home.run(["mv", "code/paper", "code/thesis"]);
  assert.ok(home.exists(join(bucket(folder), id)));
  assert.match((await survey(home, NAME)).problems.join(), /kimi\.json is not in a format/);
});

test("a copy stays out of its folder's bucket until the catalog can list it", async (home, folder, id) => {
  const end = home.open(NAME, folder, id), twin = home.path("code/twin");
  home.write(join(bucket(folder), id, "state.json"), { additional_dirs: [join(folder, "data")] });
  await home.aht("cp", "code/paper", "code/twin");
  assert.deepEqual([home.exists(bucket(twin)), (await survey(home, NAME)).problems], [false, []]);
  end();
  await home.aht("reconcile", "--apply");
  const [copy] = home.sessions(NAME, twin);
  assert.deepEqual(home.json(join(bucket(twin), copy.id, "state.json")).additional_dirs, [join(twin, "data")]);
  assert.ok(!home.exists(".kimi/sessions/.aht-waiting"));
});

test("edits, a subagent's usage and the title are read", async (home, folder, id) => {
  const display = [{ type: "diff", path: "a.txt", old_text: "", new_text: "y\n" }];
  home.write(join(bucket(folder), id, "state.json"), { custom_title: "Notes" });
  home.append(
    join(bucket(folder), id, "wire.jsonl"),
    message("ToolResult", { return_value: { display } }),
    message("SubagentEvent", {
      event: { type: "StatusUpdate", payload: { token_usage: { input_other: 5, output: 2 } } },
    }),
  );
  assert.deepEqual(await happened(home, NAME, "edit", "usage", "title"), [
    { kind: "edit", path: "a.txt", replacements: [{ old: "", new: "y\n" }] },
    { kind: "usage", tokens: { input: 5, output: 2, cacheRead: 0, cacheWrite: 0 }, sidechain: true },
    { kind: "title", text: "Notes", chosen: true },
  ]);
});
