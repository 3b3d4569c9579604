import assert from "node:assert/strict";
import { commandNamed, specGroups } from "../../src/frontends/cli/catalog.ts";
import { fakeHome } from "../support/fake_home.ts";

Deno.test("every command is in the help, has a page of its own and a handler", async () => {
  await using home = fakeHome();
  const help = await home.shows("help", "--all");
  for (const { name, summary } of specGroups().flatMap(({ specs }) => specs)) {
    assert.ok(help.includes(summary));
    assert.match(await home.shows(name, "--help"), new RegExp(`Usage: aht ${name}`));
    const { load, modes = {} } = commandNamed(name) ?? {};
    for (const loader of load ? [load, ...Object.values(modes)] : []) assert.ok((await loader()).kind);
  }
});

Deno.test("bad usage exits 2 and names the cause", async () => {
  await using home = fakeHome();
  const cases = {
    "stauts": /Did you mean status/,
    "adopt --aply": /Did you mean --apply/,
    "reconcile --c": /could be --copies or --clear-declines/,
    "reconcile --moves auto": /one of ask, apply, decline, ignore/,
    "adopt --roots": /needs a value/,
    "adopt --apply=no": /takes no value/,
    "logs -n -3": /whole number/,
    "tag my folder": /in quotes/,
    "rollback": /no operation to roll back/,
  };
  for (const [line, message] of Object.entries(cases)) {
    const { code, err } = await home.run(line.split(" "));
    assert.equal(code, 2, line);
    assert.match(err, message);
  }
});

Deno.test("flags can be cut short, and take several values", async () => {
  await using home = fakeHome();
  for (const name of ["a", "b", "c"]) home.write(`${name}/p/.aht/.project-id`, name);
  assert.equal((await home.aht("adopt", "--app", "--roots", "a", "b", "--roots=c")).adopted, 3);
  assert.equal((await home.aht("logs", "-n", "2")).lines.length, 2);
  assert.deepEqual((await home.aht("logs", "--errors")).lines, []);
  assert.match(await home.shows("--version"), /^aht \d+\.\d+\.\d+ \(/);
});

Deno.test("a folder's name cannot steer the terminal", async () => {
  await using home = fakeHome();
  home.write(".aht/registry.json", { projects: { id: { real_path: home.path("code/\x1b]0;title\x07\nname") } } });
  assert.match(await home.shows("projects"), /code..u001b\]0;title.u0007.nname/);
});

Deno.test("status has the fields that scripts for the older tool read", async () => {
  await using home = fakeHome();
  home.session("claude", "code/paper", "one");
  home.write(".claude/settings.json", { autoContinueAtUsageLimit: true, remoteControlAtStartup: true });
  const status = await home.aht("status");
  const fields = `version platform aht_home registry tracked tracked_alive missing orphan_claude_stores declined_moves
    watch_roots hook_installed prompt_hook_installed gui_dialogs agent_clis policies log terminals backends watcher backups handover`;
  assert.deepEqual(fields.split(/\s+/).filter((field) => !(field in status)), []);
  assert.deepEqual([status.claude_remote_control, status.claude_auto_continue], [true, true]);
});
