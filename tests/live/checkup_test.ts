import assert from "node:assert/strict";
import { HOUR } from "../../src/base/time.ts";
import { transcript } from "../agents/claude/fake.ts";
import { fakeHome } from "../support/fake_home.ts";
import { itermStandIn } from "../workspace/iterm_stand_in.ts";
import { openClaude, posix, program } from "./support.ts";

const issuesOf = async (home, ...sessions) => {
  const rows = (await home.aht("checkup")).sessions;
  return sessions.map(({ pid }) => rows.find((row) => row.pid === pid).issues);
};

posix("checkup finds sessions that are open twice, stuck, outside Remote Control or older", async () => {
  await using home = fakeHome();
  program(home, "claude", "echo '2.1.100 (Claude Code)'");
  const [a, silent, busy, old] = ["a", "b", "c", "d"].map((name) => openClaude(home, `code/${name}`, name));
  assert.match(await home.shows("checkup"), /4 open sessions, and nothing wrong/);
  const twin = openClaude(home, "code/a", "", {}, a.id), then = new Date(Date.now() - 4 * HOUR);
  for (const session of [silent, busy]) session.is("busy", { version: "2.1.101" }, 5 * HOUR);
  Deno.utimeSync(transcript(home, home.path("code/b"), silent.id), then, then);
  old.is("idle", { version: "2.1.99" });
  assert.deepEqual(await issuesOf(home, a, twin, silent, busy, old), [["twice"], ["twice"], ["stuck"], [], ["older"]]);
  assert.match(
    await home.shows("checkup"),
    /older +It runs 2.1.99, and 2.1.100 is installed.\nRestart it: aht checkup --restart/,
  );

  busy.is("busy", { bridgeSessionId: "b" });
  silent.is("idle", { entrypoint: "sdk-cli" });
  assert.deepEqual(await issuesOf(home, busy, silent, old), [[], [], ["outside the app", "older"]]);

  program(home, "gemini", "");
  home.session("gemini", "code/g", "g");
  const [before, after] = [-HOUR, 0].map((ms) =>
    home.addProcess({ name: "gemini", cwd: home.path("code/g"), startedAt: Date.now() + ms })
  );
  assert.deepEqual(await issuesOf(home, before, after), [["older"], []]);
});

posix("closing ends only an open session that does not work, and only with --apply", async () => {
  await using home = fakeHome();
  await using child = new Deno.Command("/bin/sleep", { args: ["60"] }).spawn();
  const session = openClaude(home, "code/a", "otter17", { pid: child.pid }), pid = `${child.pid}`;
  const ended = child.status.then(({ signal }) => (session.end(), signal));
  const refusal = async (...args) => {
    const { code, out, err } = await home.run(["checkup", ...args]);
    return `${code} ${out}${err}`;
  };
  assert.match(await refusal("--close", `${home.addProcess({ name: "vim" }).pid}`), /^2 .*is no open session/);
  assert.match(await refusal("--close", "abc"), /^2 .*whole number/);
  assert.match(await refusal("--close", pid, "--restart", pid), /^2 .*not both/);
  assert.match(await refusal("--restart", pid, "--apply"), /^3 .*not in a tab/s);
  assert.match(await refusal("--close", pid), /^0 .*Run again with --apply/s);
  session.is("busy");
  assert.match(await refusal("--close", pid, "--apply"), /^3 .*It is working/s);
  assert.equal((await home.aht("board")).sessions.length, 1);
  session.is("idle");
  const { plan_id } = await home.aht("checkup", "--close", pid);
  assert.match(await refusal("--close", pid, "--apply", "--plan-id", "0000"), /^3 .*no longer the plan/s);
  const closed = await home.aht("checkup", "--close", pid, "--apply", "--plan-id", plan_id);
  assert.deepEqual([closed.applied, closed.outcome], [true, "done"]);
  assert.match(home.read(`.aht/operations/${closed.operation}.json`), /"irreversible": "A process that has ended/);
  assert.equal(await ended, "SIGTERM");
});

posix("a restart needs a shell that stays, which in iTerm2 is below login", async () => {
  await using home = fakeHome();
  itermStandIn(home).start([{ id: "a", pid: 50, folder: "code/a" }]);
  const { pid } = openClaude(home, "code/a", "otter17", { parent: 51 });
  const blockersWith = async (...args) => {
    const end = home.addProcess({ pid: 51, parent: 50, name: args[0], args });
    const { out } = await home.run(["checkup", "--restart", `${pid}`, "--json"]);
    end();
    return JSON.parse(out).blockers.join();
  };
  assert.equal(await blockersWith("-zsh"), "", "login is root's, and may not be listed");
  home.addProcess({ pid: 50, name: "login", args: ["login", "-fp", "me"] });
  assert.equal(await blockersWith("-zsh"), "");
  for (const args of [["zsh", "-lc", "claude"], ["node"]]) assert.match(await blockersWith(...args), /has no shell/);
});
