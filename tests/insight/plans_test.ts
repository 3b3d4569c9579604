import assert from "node:assert/strict";
import { findSecrets } from "../../src/base/mask.ts";
import { fakeHome } from "../support/fake_home.ts";
import { claudeSession, edit, KEY } from "./support.ts";

const FINGERPRINT = findSecrets(KEY)[0].fingerprint;

/** For each change: its command line, the file that it writes, and something that makes its plan another. */
const CHANGES = {
  changes: {
    line: ["changes", "code/paper", "--revert", "a.txt"],
    file: "code/paper/a.txt",
    interfere: (home) => home.write("code/paper/a.txt", "typed since\n"),
    isReversible: true,
  },
  rules: {
    line: ["rules", "code/paper", "--unify"],
    file: "code/paper/CLAUDE.md",
    interfere: (home) => home.write("code/paper/CLAUDE.md", "Other rules\n"),
    isReversible: true,
  },
  journal: {
    line: ["journal", "code/paper", "--write"],
    file: "code/paper/.aht/journal/journal.md",
    interfere: (home) => home.session("claude", "code/paper", "one more"),
  },
  share: {
    line: ["share", "code/paper", "--out", "page.md"],
    file: "page.md",
    interfere: (home) => home.write("page.md", "my own notes\n"),
  },
  secrets: {
    line: ["secrets", "--redact", FINGERPRINT],
    interfere: (home) => home.session("claude", "code/other", `also ${KEY}`),
  },
  limits: { line: ["limits", "--auto-continue", "on"], file: ".claude/settings.json" },
};

function homeWithWork() {
  const home = fakeHome();
  home.write("code/paper/a.txt", "bye\n");
  home.write("code/paper/CLAUDE.md", "Rules\n");
  claudeSession(home, "code/paper", ["user", `use ${KEY}`], edit(home.path("code/paper/a.txt"), "hello\n"));
  return home;
}

for (const [kind, { line, file, interfere, isReversible }] of Object.entries(CHANGES)) {
  Deno.test(`aht ${line.slice(0, 3).join(" ")} applies the plan that it showed, and says what takes it back`, async () => {
    await using home = homeWithWork();
    const contents = () => [file && home.exists(file) && home.read(file), home.snapshot(".claude")];
    const before = contents();
    let plan = await home.aht(...line, "--dry-run");
    assert.deepEqual([plan.outcome, contents()], ["planned", before]);
    assert.equal((await home.aht(...line, "--dry-run")).plan_id, plan.plan_id);

    if (interfere) {
      interfere(home);
      const meanwhile = contents();
      assert.equal((await home.run([...line, "--apply", "--plan-id", plan.plan_id])).code, 3);
      assert.deepEqual(contents(), meanwhile);
      plan = await home.aht(...line, "--dry-run");
    }
    const planned = contents();
    const { outcome, operation } = await home.aht(...line, "--apply", "--plan-id", plan.plan_id);
    assert.equal(outcome, "done");
    assert.notDeepEqual(contents(), planned);
    const { operations } = await home.aht("operations");
    assert.deepEqual(operations.map(({ id, kind }) => [id, kind]), [[operation, kind]]);

    const applied = contents();
    const rollback = await home.run(["rollback", operation, "--apply"]);
    if (isReversible) return assert.deepEqual([rollback.code, contents()], [0, planned]);
    assert.notEqual(rollback.code, 0);
    assert.match(
      home.json(`.aht/operations/${operation}.json`).irreversible,
      /Copy that back|instead|not put back/,
    );
    assert.deepEqual(contents(), applied);
  });
}

Deno.test("a change that has been made is nothing to do, and no second operation", async () => {
  await using home = homeWithWork();
  const lines = ["changes", "rules", "journal", "share", "limits"].map((kind) => [...CHANGES[kind].line, "--apply"]);
  for (const line of lines) {
    assert.equal((await home.aht(...line)).outcome, "done");
    const again = await home.aht(...line);
    assert.deepEqual([again.outcome, again.operation], ["nothing to do", undefined], line[0]);
  }
});

Deno.test("the plan of a shared page says that it replaces a file", async () => {
  await using home = homeWithWork();
  home.write("page.md", "my own notes\n");
  assert.match(await home.shows(...CHANGES.share.line, "--dry-run"), /That would replace a file/);
});

Deno.test("rules that differ offer each choice as a next step", async () => {
  await using home = homeWithWork();
  home.write("code/paper/AGENTS.md", "Others\n");
  const shown = await home.shows(...CHANGES.rules.line);
  assert.deepEqual(shown.match(/(?<=--unify --prefer )\w+/g), ["agents", "claude", "both"]);
});
