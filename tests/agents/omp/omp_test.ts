import assert from "node:assert/strict";
import { join } from "node:path";
import { agentNamed } from "../../../src/agents/mod.ts";
import { contract, packed, survey, unpack } from "../contract.ts";
import { fakeHome } from "../../support/fake_home.ts";
import { dashed, entry, message } from "../pi/fake.ts";
import { eventsIn, testsOf } from "../pi/support.ts";
import { fake } from "./fake.ts";

contract("omp");
const test = testsOf("omp");

test("subagents, memory and images follow a move and a restore", async (home) => {
  const id = home.session("omp", "code/paper", "one"), hash = "ab".repeat(32);
  const subagent = (home, folder) => join(fake.transcript(home, home.path(folder), id).slice(0, -6), "Scout.jsonl");
  const memory = (home, folder) => `.omp/agent/memories/${dashed(home.path(folder))}/MEMORY.md`;
  home.append(
    subagent(home, "code/paper"),
    { type: "session", id: "scout", cwd: home.path("code/paper/src") },
    message("user", [{ type: "text", text: "look" }, { type: "image", data: `blob:sha256:${hash}` }], {
      attribution: "agent",
    }),
  );
  home.write(`.omp/agent/blobs/${hash}`, "pixels");
  home.write(memory(home, "code/paper"), "lynx42");
  await home.aht("mv", "code/paper", "code/thesis");
  assert.equal(home.records(subagent(home, "code/thesis"))[0].cwd, home.path("code/thesis/src"));
  assert.ok(!home.exists(memory(home, "code/paper")));
  assert.deepEqual((await eventsIn(home, "omp", "code/thesis"))("prompt"), [
    { text: "one" },
    { text: "look", sidechain: true },
  ]);

  await using far = fakeHome();
  await unpack(far, "omp", await packed(home, "omp", "code/thesis"), "src/q");
  assert.deepEqual(
    [far.records(subagent(far, "src/q"))[0].cwd, far.read(memory(far, "src/q")), far.read(`.omp/agent/blobs/${hash}`)],
    [far.path("src/q/src"), "lynx42", "pixels"],
  );
});

test("in a store that both use, pi and omp each take their own sessions", async (home) => {
  const ids = ["pi", "omp"].map((name) => [home.session(name, "code/paper", name)]);
  for (const name of ["pi", "omp"]) home.copy(`.${name}/agent`, "both");
  home.env.PI_CODING_AGENT_DIR = home.path("both");
  const found = async (name) => (await survey(home, name)).history.sessions.map(({ id }) => id);
  assert.deepEqual([await found("pi"), await found("omp")], ids);
});

test("every profile is a store, and keys follow the home of the store", async (home) => {
  const agent = agentNamed("omp"), context = home.context();
  home.mkdir(".omp/profiles/work");
  assert.deepEqual(agent.roots(context).slice(1), [
    home.path(".omp/agent/sessions"),
    home.path(".omp/profiles/work/agent/sessions"),
  ]);
  const { keys } = await agent.reader(), store = { ...context, home: "/home/far", env: { TMPDIR: "/scratch" } };
  assert.deepEqual(
    ["/home/far/src/q", "/home/far", "/scratch/x", "/scratch", "/srv/p"].map((folder) => keys(store, folder)[0]),
    ["-src-q", "-", "-tmp-x", "-tmp", "--srv-p--"],
  );
});

test("its titles, to-dos, edits and subagents are read", async (home) => {
  home.append(
    fake.transcript(home, home.path("code/paper"), home.session("omp", "code/paper", "one")),
    message("developer", "injected"),
    message("user", "carry on", { synthetic: true }),
    entry("title_change", { title: "Mine", source: "user" }),
    message("assistant", [{ type: "toolCall", id: "t", name: "task", arguments: { tasks: [{ task: "Scout" }] } }]),
    message("toolResult", "", { details: { phases: [{ tasks: [{ content: "ship", status: "abandoned" }] }] } }),
    message("toolResult", "", { toolName: "edit", details: { path: "/p/a", oldText: "x", newText: "y", diff: "d" } }),
  );
  assert.deepEqual(
    ["prompt", "title", "subagent", "todos", "edit"].flatMap(await eventsIn(home, "omp", "code/paper")),
    [
      { text: "one" },
      { text: "A title" },
      { text: "Mine", chosen: true },
      { text: "Scout" },
      { items: [{ text: "ship", status: "done" }] },
      { path: "/p/a", before: "x", after: "y", callId: "" },
    ],
  );
});
