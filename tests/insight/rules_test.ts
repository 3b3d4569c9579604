import assert from "node:assert/strict";
import { filesBelow } from "../../src/base/files.ts";
import { basename } from "node:path";
import { AGENTS } from "../../src/agents/mod.ts";
import { fakeHome } from "../support/fake_home.ts";

async function followed(home, folder = "p") {
  const { agents } = await home.aht("rules", folder);
  return Object.fromEntries(agents.map(({ agent, files }) => [agent, files.map((path) => basename(path)).join(" ")]));
}

Deno.test("every agent that aht writes to says where its rules and its records are", () => {
  assert.deepEqual(AGENTS.filter(({ mover, writes, rules, records }) => mover && !writes && !(rules && records)), []);
});

Deno.test("rules follow each agent's order, reach and settings", async () => {
  await using home = fakeHome();
  home.write("p/AGENTS.md", "a");
  home.write("p/CLAUDE.md", "c");
  const { claude, codex, gemini, copilot } = await followed(home);
  assert.deepEqual([claude, codex, gemini, copilot], ["CLAUDE.md", "AGENTS.md", "", "AGENTS.md CLAUDE.md"]);
  assert.match(await home.shows("rules", "p"), /Claude Code +CLAUDE.md +ignores AGENTS.md/);
  home.write(".gemini/settings.json", '{ /* mine */ "context": { "fileName": ["AGENTS.md"] } }');
  home.write(".codex/config.toml", 'project_doc_fallback_filenames = ["TEAM.md"]');
  home.write("p/sub/TEAM.md", "t");
  home.mkdir("p/.git");
  const below = await followed(home, "p/sub");
  assert.deepEqual([below.gemini, below.codex], ["AGENTS.md", "AGENTS.md TEAM.md"]);
});

Deno.test("differing rules merge only with --prefer, and the earlier files are kept", async () => {
  await using home = fakeHome();
  home.mkdir(".gemini/tmp");
  home.write("p/AGENTS.md", "\uFEFFShared\r\n");
  home.write("p/CLAUDE.md", "Claude's\n");
  home.write("p/QWEN.md", "Shared\n");
  const before = home.snapshot(), unify = ["rules", "p", "--unify"];
  assert.equal((await home.run([...unify, "--apply"])).code, 3);
  assert.equal((await home.run([...unify, "--apply", "--prefer", "codex"])).code, 2);
  assert.match((await home.aht(...unify, "--prefer", "claude")).warnings[0], /text of AGENTS.md leaves the project/);
  assert.deepEqual((await home.aht(...unify, "--prefer", "both")).warnings, []);
  assert.deepEqual(home.snapshot(), before);

  const { backup } = await home.aht(...unify, "--prefer", "both", "--apply");
  assert.deepEqual([home.read("p/AGENTS.md"), home.read(`${backup}/CLAUDE.md`)], [
    "Shared\r\n\r\nClaude's\r\n",
    "Claude's\n",
  ]);
  assert.ok(backup.startsWith(home.path(".aht/rules-backups")));
  const after = await followed(home);
  assert.deepEqual([after.claude, after.gemini, after.qwen], [
    "CLAUDE.md AGENTS.md",
    "GEMINI.md AGENTS.md",
    "AGENTS.md",
  ]);
  assert.deepEqual((await home.aht(...unify, "--apply")).changes, []);
});

Deno.test("links and imports between the files never cost the rules", async () => {
  await using home = fakeHome();
  for (const folder of ["linked", "imported"]) home.write(`${folder}/CLAUDE.md`, "Rules\n");
  Deno.symlinkSync("CLAUDE.md", home.path("linked/AGENTS.md"), { type: "file" });
  home.write("imported/AGENTS.md", "@CLAUDE.md\n");
  for (const folder of ["linked", "imported"]) {
    await home.aht("rules", folder, "--unify", "--apply");
    assert.equal(home.read(`${folder}/AGENTS.md`), "Rules\n");
  }
  Deno.symlinkSync("../linked/CLAUDE.md", `${home.mkdir("outward")}/CLAUDE.md`, { type: "file" });
  assert.equal((await home.run(["rules", "outward", "--unify", "--apply"])).code, 3);
  assert.equal(home.read("linked/CLAUDE.md"), "Rules\n");
});

Deno.test("an import can name a file in the home folder", async () => {
  await using home = fakeHome();
  home.write("p/CLAUDE.md", "@~/notes/style.md");
  home.write("notes/style.md", "s");
  assert.equal((await followed(home)).claude, "CLAUDE.md style.md");
});

Deno.test("global rules are in the agent's home, also when its sessions are kept elsewhere", async () => {
  await using home = fakeHome();
  const own = { qwen: ".qwen/AGENTS.md", pi: ".pi/agent/AGENTS.md", omp: ".omp/agent/AGENTS.md" };
  for (const file of [...Object.values(own), "data/AGENTS.md"]) home.write(file, "rules");
  Object.assign(home.env, { QWEN_RUNTIME_DIR: home.path("data"), PI_CODING_AGENT_SESSION_DIR: home.path("data/flat") });
  const { agents } = await home.aht("rules", home.mkdir("p"));
  for (const [name, file] of Object.entries(own)) {
    assert.deepEqual(agents.find(({ agent }) => agent === name).global, [home.path(file)]);
  }
});

Deno.test("a rollback puts all the files of rules back, or none if one has changed", async () => {
  await using home = fakeHome();
  home.mkdir(".gemini/tmp");
  home.write("p/CLAUDE.md", "\uFEFFClaude's\r\n");
  home.write("p/QWEN.md", "Qwen's\n");
  const files = () => Object.fromEntries(filesBelow(home.path("p")).map((name) => [name, home.read(`p/${name}`)]));
  const before = files();
  const { backup } = await home.aht("rules", "p", "--unify", "--prefer", "claude", "--apply");
  const unified = files();
  async function isRefused(path, text, reason) {
    const earlier = home.read(path);
    home.write(path, text);
    const { code, err } = await home.run(["rollback", "--apply"]);
    assert.deepEqual([code, reason.test(err), home.read(path)], [3, true, text], err);
    home.write(path, earlier);
    assert.deepEqual(files(), unified);
  }
  await isRefused("p/AGENTS.md", "Newer", /AGENTS.md has changed since/);
  await isRefused(`${backup}/QWEN.md`, "Redacted", /copy of .*QWEN.md is gone, or has been changed/);

  assert.match(await home.shows("rollback"), /AGENTS.md is set aside[^]*QWEN.md goes back/);
  assert.deepEqual(files(), unified);
  await home.aht("rollback", "--apply");
  assert.deepEqual(files(), before);
  assert.deepEqual((await home.aht("operations")).operations.map(({ kind }) => kind), ["rollback", "rules"]);
});
