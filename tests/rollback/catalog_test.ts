import assert from "node:assert/strict";
import { COMMAND_GROUPS } from "../../src/commands/catalog.ts";
import { readOperations } from "../../src/projects/operations.ts";
import { wipe } from "../archive/support.ts";
import { fakeHome } from "../support/fake_home.ts";

const lose = async (home) => {
  await home.rename("code/a", "code/b");
  home.remove("code/b/.aht");
};

async function backUpAndLose(home) {
  await home.aht("backup");
  wipe(home);
  await home.aht("tag", "code/a", "--apply");
}

/** For each change that states no `irreversible`: its command line, in a home with one tracked project, `code/a`. */
const REVERSIBLE = {
  "mv": () => "mv code/a code/b",
  "cp": () => "cp code/a code/b",
  "adopt": (home) => home.session("claude", "code/b", "heron") && "adopt",
  "tag": (home) => `tag ${home.mkdir("code/b")}`,
  "reconcile": (home) => home.rename("code/a", "code/b").then(() => "reconcile"),
  "forget": () => "forget code/a --remove-marker",
  "prune": (home) => home.rename("code/a", "../away").then(() => "prune"),
  "bind": (home) => `bind --from code/a --to ${home.mkdir("code/b")}`,
  "tidy relink": async (home) => {
    const [{ uuid }] = (await home.aht("projects")).projects;
    await lose(home);
    return `tidy --relink ${uuid} --to code/b`;
  },
  "tidy attach": (home) => lose(home).then(() => "tidy --attach code/a=code/b"),
  "restore": (home) => backUpAndLose(home).then(() => "restore code/a"),
  "restore all": (home) => backUpAndLose(home).then(() => "restore --all"),
  "import": async (home) => {
    await home.aht("export", "code/a", "--out", "code/a.zip");
    return `import code/a.zip --to ${home.mkdir("code/b")}`;
  },
  "config set": () => "config --set backup_keep=7",
  "config unset": (home) => home.aht("config", "--set", "backup_keep=7").then(() => "config --unset backup_keep"),
  "config reset": (home) => home.aht("config", "--set", "backup_keep=7").then(() => "config --reset"),
  "roots add": (home) => `roots --add ${home.mkdir("work")}`,
  "roots remove": (home) => home.aht("roots", "--add", home.mkdir("work")).then(() => "roots --remove work"),
  "backends setRoot": (home) => `backends --set-root codex=${home.mkdir("codex")}`,
  "backends clearRoot": async (home) => {
    await home.aht("backends", "--set-root", `codex=${home.mkdir("codex")}`);
    return "backends --clear-root codex";
  },
};

/** Changes whose features say for each operation whether it can be rolled back, and which have tests of their own. */
const DECIDED_BY_FEATURE = [
  "rollback",
  "tidy",
  "workspace restore",
  "remote add",
  "remote remove",
  "remote default",
  "setup",
  "mcp install",
  "mcp uninstall",
  "uninstall",
  "undo",
  "changes revert",
  "rules unify",
  "second-opinion take",
  "handover",
  "reclaim",
];

Deno.test("every change says why it cannot be rolled back, or is known to record an operation", async () => {
  const unexplained = [];
  for (const { spec, load, modes } of COMMAND_GROUPS.flatMap(({ commands }) => commands)) {
    for (const [mode, loadWork] of [["", load], ...Object.entries(modes)]) {
      const { kind, irreversible } = await loadWork();
      if (kind === "change" && !irreversible) unexplained.push(`${spec.name} ${mode}`.trim());
    }
  }
  assert.deepEqual(unexplained.sort(), [...Object.keys(REVERSIBLE), ...DECIDED_BY_FEATURE].sort());
});

function stateOf(home) {
  const { projects, forgotten } = home.json(".aht/registry.json");
  return {
    projects: Object.entries(projects).map(([id, { real_path }]) => [id, real_path]),
    forgotten,
    settings: home.exists(".aht/config.json") ? home.json(".aht/config.json") : {},
    prompts: [home.prompts("claude", "code/a"), home.prompts("claude", "code/b")],
  };
}

/** A copied or attached-to folder stays tracked. */
const STAYS_TRACKED = ["cp", "bind"];

for (const [name, arrange] of Object.entries(REVERSIBLE)) {
  Deno.test(`aht ${name} applies its plan as one operation, which a rollback takes back`, async () => {
    await using home = fakeHome();
    home.session("claude", "code/a", "otter");
    await home.aht("adopt", "--apply");
    const words = (await arrange(home)).split(" ");
    const before = stateOf(home);
    const earlier = readOperations(home.context());

    const { plan_id, outcome } = await home.aht(...words, "--dry-run");
    assert.deepEqual([outcome, stateOf(home)], ["planned", before]);
    assert.equal((await home.run([...words, "--apply", "--plan-id", "another"])).code, 3);
    const applied = await home.aht(...words, "--apply", "--plan-id", plan_id);
    assert.equal(applied.outcome, "done");
    assert.notDeepEqual(stateOf(home), before);
    assert.deepEqual(readOperations(home.context()).slice(1), earlier);

    assert.equal((await home.aht("rollback", "--apply")).operation.id, applied.operation);
    const after = stateOf(home);
    if (STAYS_TRACKED.includes(name)) {
      after.projects = after.projects.filter(([, path]) => path !== home.path("code/b"));
    }
    assert.deepEqual(after, before);
  });
}
