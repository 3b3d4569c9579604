import assert from "node:assert/strict";
import { basename } from "node:path";
import { contract, survey } from "../contract.ts";
import { entry, fake, message } from "./fake.ts";
import { eventsIn, statesOf, testsOf } from "./support.ts";

contract("pi");
const test = testsOf("pi");
const begin = (home, folder, prompt) => fake.transcript(home, home.path(folder), home.session("pi", folder, prompt));

test("a move changes only the header, keeps the mtime, and keeps a fork tied to its parent", async (home) => {
  const parent = begin(home, "code/paper", "parent"), fork = begin(home, "code/paper", "fork");
  const [header, ...rest] = home.records(fork);
  home.remove(fork);
  home.append(fork, { ...header, parentSession: parent }, ...rest);
  Deno.utimeSync(fork, 1_700_000_000, 1_700_000_000);
  await home.aht("mv", "code/paper", "code/thesis");
  const moved = (path) => path.replace("code-paper", "code-thesis");
  assert.deepEqual(home.records(moved(fork)), [
    { ...header, cwd: home.path("code/thesis"), parentSession: moved(parent) },
    ...rest,
  ]);
  assert.equal(Deno.statSync(moved(fork)).mtime.getTime(), 1_700_000_000_000);
});

test("in one folder for all projects, sessions stay and copies join them", async (home) => {
  const path = begin(home, "code/paper", "one");
  await home.rename(path, `flat/${basename(path)}`);
  home.write(".pi/agent/settings.json", '\uFEFF{\r\n  // all in one\r\n  "sessionDir": "~/flat"\r\n}');
  await home.aht("mv", "code/paper", "code/thesis");
  await home.aht("cp", "code/thesis", "code/twin");
  const folders = Object.keys(home.snapshot("flat")).map((
    name,
  ) => [name.includes("/"), home.records(`flat/${name}`)[0].cwd]);
  assert.deepEqual(folders.sort(), [[false, home.path("code/thesis")], [false, home.path("code/twin")]]);
});

test("a file of another form is reported and left alone", async (home) => {
  const path = begin(home, "code/paper", "one"), newer = begin(home, "code/paper", "two");
  home.write(path.replace(".jsonl", "x.jsonl"), '{"format":"other"}\n');
  home.write(newer, home.read(newer).replace('"version":3', '"version":9'));
  const before = home.read(newer);
  await home.aht("mv", "code/paper", "code/thesis");
  assert.match((await survey(home, "pi")).problems.sort().join("\n"), /^(?=[^]*does not begin as)(?=[^]*version 9)/);
  assert.deepEqual([home.read(newer), home.prompts("pi", "code/thesis")], [before, ["one"]]);
});

test("the last message tells working from idle", async (home) => {
  const path = begin(home, "code/paper", "one");
  home.open("pi", "code/paper");
  assert.deepEqual(await statesOf(home, "pi"), ["working"]);
  home.append(path, message("assistant", "Done."));
  assert.deepEqual(await statesOf(home, "pi"), ["idle"]);
  home.open("pi", "code/paper");
  assert.deepEqual(await statesOf(home, "pi"), ["unknown", "unknown"]);
});

test("edits, titles, compactions, limits and usage are read", async (home) => {
  const call = (id, name, input) => ({ type: "toolCall", id, name, arguments: input });
  const result = (toolCallId, more) => message("toolResult", "ok", { toolCallId, toolName: "edit", ...more });
  const patch = "--- a.txt\n+++ a.txt\n@@ -1 +1 @@\n-hello\n+goodbye\n";
  home.append(
    begin(home, "code/paper", "one"),
    message("user", '<skill name="tidy" location="/s">\nVendor text\n</skill>\n\nthe notes'),
    entry("custom_message", { content: "injected" }),
    message("assistant", [
      call("w", "write", { path: "new.txt", content: "new\n" }),
      call("refused", "write", { path: "refused.txt", content: "never\n" }),
      ...["a", "old", "failed"].map((name) => call(name, "edit", { path: `${name}.txt`, oldText: "x", newText: "y" })),
    ]),
    result("w", { toolName: "write" }),
    result("refused", { toolName: "write", isError: true }),
    result("a", { details: { patch } }),
    result("old", { details: { diff: "-1 x\n+1 y" } }),
    result("failed", { isError: true, details: {} }),
    entry("session_info", { name: "Greeting" }),
    entry("compaction", { summary: "So far", usage: { input: 240, output: 16 } }),
    message("assistant", [], { stopReason: "error", errorMessage: "429 Too Many Requests", usage: { input: 0 } }),
  );
  const events = await eventsIn(home, "pi", "code/paper");
  assert.deepEqual(events("prompt"), [{ text: "one" }, { text: "/skill:tidy the notes" }]);
  assert.deepEqual(events("edit"), [
    { path: "new.txt", after: "new\n", callId: "w" },
    { path: "a.txt", replacements: [{ old: "hello\n", new: "goodbye\n", line: 1 }], callId: "a" },
    { path: "old.txt", replacements: [{ old: "x", new: "y" }], callId: "old" },
  ]);
  assert.deepEqual(["title", "compaction", "limit", "context"].flatMap(events), [
    { text: "Greeting", chosen: true },
    { text: "So far" },
    { text: "429 Too Many Requests" },
    { folder: home.path("code/paper") },
  ]);
  assert.deepEqual(events("usage").map(({ tokens }) => tokens.input), [120, 120, 120, 240]);
});
