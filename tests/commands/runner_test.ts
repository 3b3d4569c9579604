import assert from "node:assert/strict";
import { Refused } from "../../src/base/errors.ts";
import { lockFile } from "../../src/base/locks.ts";
import { command } from "../../src/commands/contract/command.ts";
import { choice, flag, folder, many, required, text, whole } from "../../src/commands/contract/fields.ts";
import { change, query, task } from "../../src/commands/contract/work.ts";
import { runCommand } from "../../src/commands/runner/run.ts";
import { readOperations } from "../../src/projects/operations.ts";
import { fakeHome } from "../support/fake_home.ts";

const SPEC = {
  name: "sweep",
  summary: "Sweep up",
  changes: "on apply",
  flags: { name: text("NAME", ""), verbose: flag("", { onlyShows: true }) },
};

function frontendOf(home, more) {
  const context = home.context();
  return { name: "terminal", env: home.env, cwd: home.dir, loadContext: () => Promise.resolve(context), ...more };
}

/** A change that removes the files of a folder. */
function sweep(home, more) {
  const names = () => [...Deno.readDirSync(home.mkdir("dust"))].map(({ name }) => name).sort();
  const report = (changes) => ({ data: changes, effects: { changes }, view: () => changes });
  const work = change(SPEC, {
    verb: "sweep",
    irreversible: "Dust does not come back.",
    plan: () => report(names()),
    apply(_call, plan) {
      for (const name of plan) home.remove(`dust/${name}`);
      return report(plan);
    },
    ...more,
  });
  return command(SPEC, () => work);
}

Deno.test("a change waits for apply, and then is an operation", async () => {
  await using home = fakeHome();
  const frontend = frontendOf(home);
  home.write("dust/a", "");
  const planned = await runCommand(frontend, sweep(home), {});
  assert.deepEqual([planned.outcome, home.exists("dust/a"), readOperations(home.context())], ["planned", true, []]);

  const done = await runCommand(frontend, sweep(home), { verbose: true }, { apply: true, planId: planned.plan.id });
  const [operation] = readOperations(home.context());
  assert.deepEqual([done.outcome, home.exists("dust/a")], ["done", false]);
  assert.deepEqual(done.operation, { id: operation.id, reversible: false });
  assert.deepEqual([operation.kind, operation.irreversible], ["sweep", "Dust does not come back."]);

  const again = await runCommand(frontend, sweep(home), {}, { apply: true });
  assert.deepEqual([again.outcome, readOperations(home.context()).length], ["nothing to do", 1]);
});

Deno.test("a plan that has become another is refused, and so is its id with other input", async () => {
  await using home = fakeHome();
  const frontend = frontendOf(home);
  home.write("dust/a", "");
  const request = { apply: true, planId: (await runCommand(frontend, sweep(home), {})).plan.id };
  assert.equal((await runCommand(frontend, sweep(home), { name: "other" }, request)).exit, 3);
  home.write("dust/saved since", "");
  const { exit, outcome, data } = await runCommand(frontend, sweep(home), {}, request);
  assert.deepEqual([exit, outcome, data], [3, "refused", ["a", "saved since"]]);
  assert.deepEqual([home.exists("dust/a"), readOperations(home.context())], [true, []]);
});

Deno.test("aht's lock is held from the second plan to the end of the change", async () => {
  await using home = fakeHome();
  const held = [];
  function look() {
    using lock = lockFile(home.path(".aht/.lock"));
    held.push(!lock);
    return { data: {}, effects: { changes: [1] }, view: () => [] };
  }
  await runCommand(frontendOf(home), sweep(home, { plan: look, apply: look }), {}, { apply: true });
  look();
  assert.deepEqual(held, [true, true, false]);
});

Deno.test("a question at the terminal applies only the plan that it showed", async () => {
  await using home = fakeHome();
  home.write("dust/a", "");
  const shown = [];
  function confirm() {
    home.write("dust/b", "");
    return shown.length === 1;
  }
  const terminal = { show: (blocks) => shown.push(blocks.length), say() {}, prompts: { confirm } };
  const asking = sweep(home, { question: { title: "Sweep?", yes: "Yes", no: "No" } });
  const { outcome } = await runCommand(frontendOf(home, { terminal }), asking, {});
  assert.deepEqual([outcome, shown, home.exists("dust/a"), home.exists("dust/b")], ["planned", [1, 2], true, true]);
});

Deno.test("the outcome and the exit code follow from the effects", async () => {
  await using home = fakeHome();
  const cases = [
    [{ changes: [1], warnings: ["w"] }, "done", 0],
    [{ changes: [] }, "nothing to do", 0],
    [{ changes: [1], waiting: ["w"] }, "partly done", 0],
    [{ changes: [1], failures: ["f"] }, "partly done", 1],
    [{ changes: [1], refusals: ["r"] }, "partly done", 3],
    [{ changes: [], failures: ["f"] }, "failed", 1],
    [{ changes: [], refusals: ["r"] }, "refused", 3],
    [{ changes: [1], blockers: ["b"] }, "refused", 3],
    [{ changes: [1], leftToYou: ["l"] }, "left to you", 0],
  ];
  for (const [effects, ...expected] of cases) {
    const work = task(SPEC, () => ({ data: {}, effects, view: () => [] }));
    const { outcome, exit } = await runCommand(frontendOf(home), command(SPEC, () => work), {});
    assert.deepEqual([outcome, exit], expected, JSON.stringify(effects));
  }
});

Deno.test("work that has no plan does not run when only a plan is asked for", async () => {
  await using home = fakeHome();
  const acting = command(SPEC, () => task(SPEC, () => assert.fail("It ran.")));
  await assert.rejects(runCommand(frontendOf(home), acting, {}, { apply: false }), /has no plan to show/);
});

Deno.test("input is checked and completed in the same way for every front end", async () => {
  await using home = fakeHome();
  const spec = {
    name: "echo",
    operands: { where: required(folder("PATH", "")) },
    flags: { n: whole("N", ""), side: choice("SIDE", ["a", "b"], ""), tags: many(text("TAG", "")), all: flag("") },
    exclusive: [["all", "side"]],
    goesWith: { n: ["all"] },
  };
  const echo = command(spec, () => query(spec, ({ input }) => ({ data: input })));
  const run = (given, more) => runCommand(frontendOf(home, more), echo, given);
  const where = home.mkdir("code");
  const { data } = await run({ where: "~/code/", all: true, n: "7" });
  assert.deepEqual(data, { where, n: 7, side: undefined, tags: [], all: true });
  await assert.rejects(run({}), /PATH is missing/);
  await assert.rejects(run({ where: "~/nowhere" }), /There is no folder/);
  await assert.rejects(run({ where, all: true, n: 1.5 }), /--n must be a whole number/);
  await assert.rejects(run({ where, side: "c" }), /--side must be one of a, b/);
  await assert.rejects(run({ where, tags: [{}] }), /--tags must be text/);
  await assert.rejects(run({ where, side: "a", all: true }), /Give --all or --side, not both/);
  await assert.rejects(run({ where, n: 1 }), /--n goes with --all/);
  await assert.rejects(run({ where, colour: "red" }), /takes no colour/);
  await assert.rejects(run({ where }, { name: "window" }), /cannot be run from the window/);
});

Deno.test("an irreversible change that breaks off is an operation too, unless it refused", async () => {
  await using home = fakeHome();
  home.write("dust/a", "");
  for (const [error, titles] of [[new Refused("No."), []], [new Error("disk full"), ["Failed: Sweep up"]]]) {
    const failing = sweep(home, { apply: () => Promise.reject(error) });
    await assert.rejects(runCommand(frontendOf(home), failing, {}, { apply: true }), error);
    assert.deepEqual(readOperations(home.context()).map(({ title }) => title), titles);
  }
});
