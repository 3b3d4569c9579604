import assert from "node:assert/strict";
import { watchChanges } from "../../src/platform/changes.ts";
import { desktopAndDocuments } from "../../src/platform/windows/known_folders.ts";
import { until } from "../support/home.ts";
import { FAKE_AGENTS, fakeHome, MOVABLE_AGENTS } from "../support/fake_home.ts";

const smallDrive = (path) => path[0].toLowerCase() + path.slice(1);
const tracked = async (home) => (await home.aht("projects")).projects.map(({ real_path }) => real_path);

Deno.test("sessions under either case of the drive letter, or with the long prefix, are one project's", async () => {
  await using home = fakeHome();
  const folder = home.mkdir("code/Paper");
  home.session("claude", "code/Paper", "terminal");
  FAKE_AGENTS.claude.begin(home, smallDrive(folder), "editor");
  FAKE_AGENTS.codex.begin(home, smallDrive(folder), "small");
  FAKE_AGENTS.codex.begin(home, `\\\\?\\${folder}`, "long");
  home.session("gemini", "code/Paper", "lowered");
  await home.aht("adopt", "--apply");
  assert.deepEqual(await tracked(home), [folder]);

  await home.rename("code/Paper", "code/Thesis");
  await home.aht("reconcile", "--apply");
  const moved = home.path("code/Thesis"), codex = (path) => FAKE_AGENTS.codex.sessions(home, path)[0]?.prompts;
  assert.deepEqual(home.prompts("claude", "code/Thesis"), ["editor", "terminal"]);
  assert.deepEqual([codex(smallDrive(moved)) ?? codex(moved), codex(`\\\\?\\${moved}`)], [["small"], ["long"]]);
  assert.deepEqual([home.prompts("gemini", "code/Thesis"), await tracked(home)], [["lowered"], [moved]]);
});

Deno.test("a folder that only Gemini knows, in lower case, is tracked as the disk spells it", async () => {
  await using home = fakeHome();
  home.session("gemini", "code/Paper", "one");
  await home.aht("adopt", "--apply");
  assert.deepEqual(await tracked(home), [home.path("code/Paper")]);
});

Deno.test("a folder that is typed in another case is the same project", async () => {
  await using home = fakeHome();
  home.session("claude", "code/Paper", "one");
  await home.aht("adopt", "--apply");
  await home.aht("mv", home.path("code/Paper").toLowerCase(), smallDrive(home.path("CODE/Thesis")));
  assert.deepEqual([await tracked(home), home.prompts("claude", "code/Thesis")], [[home.path("code/Thesis")], ["one"]]);
});

Deno.test("a change of case alone is no copy, and every agent still finds its session", async () => {
  await using home = fakeHome();
  const agents = MOVABLE_AGENTS;
  for (const agent of agents) home.session(agent, "code/paper", agent);
  await home.aht("adopt", "--apply");
  await home.rename("code/paper", "code/Paper");
  await home.aht("reconcile", "--apply");
  assert.deepEqual(await tracked(home), [home.path("code/Paper")]);
  assert.deepEqual(agents.map((agent) => home.prompts(agent, "code/Paper").join()), agents);
});

Deno.test("a path of more than 260 characters is moved to, searched, backed up and restored", async () => {
  await using home = fakeHome();
  const deep = `code/${Array(3).fill("a long name ".repeat(7).trim()).join("/")}/thesis`;
  const agents = ["claude", "codex", "gemini", "opencode"];
  assert.ok(home.path(deep).length > 260);
  for (const agent of agents) home.session(agent, "code/paper", `otter ${agent}`);
  await home.aht("mv", "code/paper", deep);
  const found = () => agents.map((agent) => home.prompts(agent, deep).join()),
    expected = agents.map((a) => `otter ${a}`);
  assert.deepEqual(found(), expected);
  assert.equal((await home.shows("search", "otter")).match(/otter (claude|codex|gemini|opencode)/g).length >= 4, true);
  await home.aht("backup");
  home.remove(".claude");
  await home.aht("restore", deep, "--apply");
  assert.deepEqual(found(), expected);
});

Deno.test("Cursor's hook relinks a folder that it names as the path of a URI", async () => {
  await using home = fakeHome();
  home.session("claude", "code/paper", "otter17");
  await home.aht("adopt", "--apply");
  await home.aht("config", "--set", "move_policy=apply", "checkpoints=false");
  await home.rename("code/paper", "code/thesis");
  const root = home.path("code/thesis").replaceAll("\\", "/").replace(/^./, (drive) => `/${drive.toLowerCase()}`);
  const input = JSON.stringify({ hook_event_name: "sessionStart", conversation_id: "c", workspace_roots: [root] });
  await home.run(["hook", "--agent", "cursor"], { input, env: { AHT_NO_BACKUP: "1" } });
  assert.deepEqual(home.prompts("claude", "code/thesis"), ["otter17"]);
});

Deno.test("Windows is asked where Desktop and Documents are", () => {
  assert.deepEqual(desktopAndDocuments().map((folder) => /^[A-Z]:\\.*\\(\w+)$/.exec(folder)?.[1]), [
    "Desktop",
    "Documents",
  ]);
});

Deno.test("a folder with a path of over 260 characters is watched", async () => {
  await using home = fakeHome();
  const folder = home.mkdir(`${"long".repeat(40)}/${"path".repeat(40)}`);
  let isHeard = false;
  using _watch = watchChanges(home.context(), [folder], { deep: false }, {
    unknown: () => isHeard = true,
    failed() {},
  });
  home.mkdir(`${folder}/new`);
  await until(() => isHeard, "the change");
});
