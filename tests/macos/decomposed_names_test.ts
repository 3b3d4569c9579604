import assert from "node:assert/strict";
import { fakeHome } from "../support/fake_home.ts";

const COMPOSED = "code/résumé";
const DECOMPOSED = COMPOSED.normalize("NFD");

async function homeWithProject() {
  const home = fakeHome();
  const project = home.mkdir("code/paper");
  home.session("claude", "code/paper", "otter17");
  home.write(".claude.json", { projects: { [project]: { allowedTools: ["Bash"] } } });
  home.write(".claude/history.jsonl", `${JSON.stringify({ display: "otter17", timestamp: 1, project })}\n`);
  await home.aht("adopt", "--apply");
  return home;
}

/** The folders that Claude Code's transcripts were relocated to, and those of its prompt history. */
function recordedFolders(home) {
  const transcripts = Object.keys(home.snapshot(".claude/projects")).filter((name) => name.endsWith(".jsonl"));
  const records = transcripts.flatMap((name) => home.records(`.claude/projects/${name}`));
  return {
    relocated: records.flatMap(({ relocatedCwd }) => relocatedCwd ?? []),
    prompts: home.records(".claude/history.jsonl").map(({ project }) => project),
  };
}

Deno.test("a rename to a decomposed name is recorded composed, as Claude Code looks it up", async () => {
  await using home = await homeWithProject();
  await home.rename("code/paper", DECOMPOSED);
  await home.aht("reconcile", "--apply");
  const folder = home.path(COMPOSED);
  assert.deepEqual(recordedFolders(home), { relocated: [folder], prompts: [folder] });
  assert.deepEqual(home.json(".claude.json").projects, { [folder]: { allowedTools: ["Bash"] } });

  await home.rename(DECOMPOSED, "code/thesis");
  await home.aht("reconcile", "--apply");
  assert.deepEqual(recordedFolders(home).prompts, [home.path("code/thesis")]);
  assert.deepEqual(Object.keys(home.json(".claude.json").projects), [home.path("code/thesis")]);
});

Deno.test("a restore into a folder with a decomposed name records it composed, and once", async () => {
  await using home = await homeWithProject();
  await home.rename("code/paper", DECOMPOSED);
  await home.aht("reconcile", "--apply");
  await home.aht("backup");
  home.remove(".claude/projects");
  await home.aht("restore", home.path(DECOMPOSED), "--apply");
  const folder = home.path(COMPOSED);
  assert.deepEqual(recordedFolders(home), { relocated: [folder], prompts: [folder] });
});
