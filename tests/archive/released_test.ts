// `v1.1.0/` is what that release wrote: one session of each agent, and a memory file that was emptied between backups.
import assert from "node:assert/strict";
import { join } from "node:path";
import { fakeHome } from "../support/fake_home.ts";
import { ARCHIVE, keptTexts, stored } from "./support.ts";

const RELEASED = join(import.meta.dirname, "v1.1.0");
const AGENTS = "claude codex gemini opencode copilot cursor kimi-code kimi pi omp qwen hermes aethon".split(" ");

function newComputer() {
  const home = fakeHome();
  for (const agent of ["opencode", "hermes"]) home.session(agent, "code/first", "only it can make its store");
  home.write("code/thesis/.aht/.project-id", `${"a".repeat(32)}\n`);
  return home;
}

function assertResumes(home) {
  for (const agent of AGENTS) assert.deepEqual(home.prompts(agent, "code/thesis"), ["lynx42", "otter17"], agent);
}

Deno.test("an archive of 1.1.0 is sound, and restores every agent", async () => {
  await using home = newComputer();
  home.copy(join(RELEASED, "archive"), ARCHIVE);
  assert.partialDeepStrictEqual(await home.aht("backup", "--verify"), { ok: true, snapshots: 3, sessions: 13 });
  await home.aht("restore", "code/thesis", "--apply");
  assertResumes(home);
});

Deno.test("a zip of 1.1.0 is imported for every agent", async () => {
  await using home = newComputer();
  const args = ["import", join(RELEASED, "export.zip"), "--to", "code/thesis", "--apply"];
  assert.equal((await home.run(args, { env: { AHT_PASSWORD: "open sesame" } })).code, 0);
  assertResumes(home);
});

Deno.test("thinning an archive of 1.1.0 keeps the text that only its older snapshots have", async () => {
  await using home = newComputer();
  home.copy(join(RELEASED, "archive"), ARCHIVE);
  await home.aht("config", "--set", "backup_keep=1");
  assert.equal((await home.aht("backup", "--prune")).pruned, 0);
  assert.equal((await home.aht("backup")).pruned, 3);
  await home.aht("backup", "--prune");
  assert.equal(stored(home, "snapshots").filter((name) => name.includes("a".repeat(32))).length, 1);
  await home.aht("restore", "code/thesis", "--versions", "--apply");
  assertResumes(home);
  assert.deepEqual(keptTexts(home), ["precious memory\n"]);
});
