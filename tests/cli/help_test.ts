import assert from "node:assert/strict";
import { fakeHome } from "../support/fake_home.ts";

Deno.test("the help fits on a screen, and names the full list", async () => {
  await using home = fakeHome();
  const help = await home.shows("--help");
  assert.ok(help.split("\n").length <= 35, help);
  assert.match(help, /^ {2}search +Search[^]*aht help --all/m);
  assert.doesNotMatch(help, /night-shift/);
  assert.match(await home.shows("help", "--all"), /night-shift/);
});

Deno.test("aht alone shows the status, and what to do next", async () => {
  await using home = fakeHome();
  assert.match(await home.shows(), /Projects +0 tracked[^]*aht setup/);
  assert.deepEqual(Object.keys(await home.aht()), Object.keys(await home.aht("status")));
});

Deno.test("a near miss names the command that was meant", async () => {
  await using home = fakeHome();
  const cases = {
    "resume 5c4c35f2": "aht resume-here --session 5c4c35f2",
    "resume code/paper": "aht resume-here code/paper",
    "rollback code/paper": "aht undo code/paper",
    "undo 20270102-101500": "aht undo --checkpoint 20270102-101500, or aht rollback 20270102-101500",
    "config set backup_keep 3": "aht config --set backup_keep=3",
    "config backup_keep 3": "aht config --set backup_keep=3",
    "config unset backup_keep": "aht config --unset backup_keep",
    "roots add code": "aht roots --add code",
    "restore 5c4c35f2-69d8": "aht restore --session 5c4c35f2-69d8",
    "config move_policy=apply": "aht config --set move_policy=apply",
    "rename a b": "Did you mean mv?",
    "cost": "Did you mean report?",
  };
  for (const [line, meant] of Object.entries(cases)) {
    const { code, err } = await home.run(line.split(" "));
    assert.deepEqual([code > 0, err.includes(meant)], [true, true], `${line}: ${err}`);
  }
  assert.doesNotMatch((await home.run(["rollback", "last"])).err, /Did you mean/);
});
