import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { DAY } from "../../src/base/time.ts";
import { teamStatus } from "../../src/features/team/health.ts";
import { backOffMs, upload } from "../../src/features/team/upload.ts";
import { message, transcript } from "../agents/claude/fake.ts";
import { fakeHome } from "../support/fake_home.ts";
import { AHT } from "../support/watcher.ts";
import { teamServer } from "./server.ts";

const CONFLICTS = ["baseline-required", "baseline-conflict", "cursor-gap", "cursor-conflict"];
const PASSING = ["drop", "lost", 500, 503, 401, 403, 408, 409, 425, 429], REFUSALS = [400, 404, 413, 422, 307];

/** A routed project with one session, of which nothing has been sent. */
async function arrange() {
  await using held = new AsyncDisposableStack();
  const home = held.use(fakeHome()), server = held.use(await teamServer()), folder = home.mkdir("code/paper");
  await home.aht("tag", folder, "--apply");
  await server.logIn(home, ["--project", folder, "--backfill", "all"]);
  const id = home.session("claude", folder, "first"), path = transcript(home, folder, id);
  const at = (later) => Object.assign(home.context(), { now: () => Date.now() + later });
  return Object.assign(held.move(), {
    home,
    server,
    path,
    say: (...texts) => home.append(path, ...texts.map((text) => message(folder, id, "user", text))),
    sync: (options, later = 0) => upload(at(later), options),
    health: () => teamStatus(home.context()).workspaces[0],
  });
}

const numbered = (count, text) => Array.from({ length: count }, (_, i) => `${text} ${i}`);
const inTurn = (...faults) => () => faults.shift();

Deno.test("a session goes as a baseline, deltas and a final, masked before it is cut", async () => {
  await using world = await arrange();
  const { home, server, say, sync, path } = world, token = `ghp_${"a1B2".repeat(9)}`;
  say(`nul \0 half \ud800 ${token}`, `${"x ".repeat(9990)}${token}`, ...numbered(250, "short"));
  await sync();
  say(...numbered(50, "long ".repeat(3990)));
  await sync();
  await sync({}, DAY);
  assert.deepEqual(server.batches.map(({ mode }) => mode), ["baseline", "delta", "delta", "delta", "final"]);
  assert.doesNotMatch(JSON.stringify(server.batches), /ghp_/);
  assert.ok(server.prompts().includes("nul \ufffd half \ufffd [masked GitHub token]"));
  assert.equal(server.batches.at(-1).redaction.replacements, 2);
  assert.deepEqual(server.events().map(({ sequence }) => sequence), [...server.events().keys()]);
  assert.deepEqual(server.batches.at(-1).events.map(({ usage }) => usage.inputTokens), [120, 120]);
  assert.deepEqual(server.events().slice(0, 5).map(({ kind }) => kind), [
    "session_started",
    "user_message",
    "assistant_message",
    "tool_call",
    "tool_result",
  ]);

  home.write(path, home.read(path).replace('"short 0"', '"changed"'));
  await sync({}, DAY);
  assert.deepEqual([server.sources()[0].epoch, server.prompts().length, server.prompts()[0]], [2, 303, "changed"]);
});

Deno.test("the same history makes the same batch, and a lost outbox is caught up with", async () => {
  await using world = await arrange();
  const { home, server, sync, say, health } = world, lose = () => home.remove(`.aht/team/${health().key}/outbox.db`);
  await sync();
  lose();
  await sync();
  assert.deepEqual(server.batches[1], server.batches[0]);
  lose();
  say("second");
  await sync();
  assert.deepEqual([server.prompts(), server.sources()[0].epoch], [["first", "second"], 2]);
});

Deno.test("a session that only the archive has is completed from there, and not sent again", async () => {
  await using world = await arrange();
  const { home, server, sync, say, path } = world;
  await sync();
  say("second");
  await home.aht("backup");
  home.remove(path);
  await sync();
  assert.deepEqual(server.batches.map(({ mode, session }) => [mode, session.status]), [
    ["baseline", "active"],
    ["final", "archived"],
  ]);
  assert.deepEqual(server.prompts(), ["first", "second"]);
});

Deno.test("a passing failure resends the same batch after a growing wait, and shows in status and doctor", async () => {
  await using world = await arrange();
  const { home, server, sync, health } = world;
  server.fault = () => "hang";
  await sync({ timeoutMs: 50 });
  assert.match(health().error, /^no answer: /);
  server.fault = inTurn(...PASSING, 401);
  for (const _ of [...PASSING, 401]) await sync();
  assert.deepEqual([health().failures, health().waiting, health().quarantined], [PASSING.length + 2, 1, 0]);
  assert.match(await home.shows("status"), /Team +acme: 1 project, .* 1 batch waits[^]*HTTP 401.*\n.*aht team login/);
  const { checks } = JSON.parse((await home.run(["doctor", "--json"])).out);
  assert.ok(checks.some(({ check, warning, detail }) => check === "team upload" && warning && /401/.test(detail)));
  assert.deepEqual([await sync({ auto: true }), await sync({ auto: true }, 256_000)], [0, 1]);
  assert.equal(new Set(server.batches.map((batch) => JSON.stringify(batch))).size, 1);
  assert.deepEqual([server.prompts(), health().error], [["first"], null]);
  for (const [failures, most] of [[1, 2000], [4, 16_000], [50, 256_000]]) {
    const wait = backOffMs(failures);
    assert.ok(wait >= most / 2 && wait <= most);
  }
});

Deno.test("a conflict brings a baseline at the expected epoch, and endless ones are waited out", async () => {
  await using world = await arrange();
  const { server, sync, say, health } = world;
  for (const [i, code] of CONFLICTS.entries()) {
    server.fault = inTurn(code);
    say(code);
    await sync();
    assert.deepEqual([server.sources()[0].epoch, server.prompts().length], [6 + 5 * i, i + 2]);
  }
  server.fault = () => "cursor-gap";
  server.batches.length = 0;
  say("more");
  await sync();
  await sync({ auto: true });
  assert.deepEqual([server.batches.length, health().incomplete.length], [3, 1]);
  server.fault = inTurn();
  await sync({ auto: true }, DAY);
  assert.deepEqual([server.prompts().length, health().incomplete], [6, []]);
});

Deno.test("a refused batch is quarantined, holds back no other, and can be retried", async () => {
  await using world = await arrange();
  const { home, server, sync, say, health } = world;
  await sync();
  server.fault = ({ events }) => Number(events[0]?.text?.match(/^refuse (\d+)/)?.[1]) || undefined;
  for (const text of [...REFUSALS.map((status) => `refuse ${status}`), "last"]) {
    say(text);
    await sync();
  }
  assert.deepEqual([server.prompts(), server.sources()[0].epoch], [["first", "last"], 1]);
  assert.deepEqual([health().quarantined, server.requests.includes("/elsewhere")], [REFUSALS.length, false]);
  assert.match(await home.shows("team", "status"), /lacks part of 1 session .*HTTP .*aht team sync --retry/);
  assert.deepEqual((await home.aht("team", "sync", "--retry")).problems, []);
  assert.equal(server.prompts().length, REFUSALS.length + 2);
});

Deno.test("removing a route stops an upload that is under way", async () => {
  await using world = await arrange();
  const { home, server, sync, say, health } = world;
  say(...numbered(500, "turn"));
  server.fault = () => home.write(".aht/team/team.json", { ...home.json(".aht/team/team.json"), routes: [] });
  await sync();
  assert.deepEqual([server.batches.length, health().waiting], [1, 0]);
});

Deno.test("an upload that is killed before it hears that a batch is stored goes on from there", async () => {
  await using world = await arrange();
  const { home, server, sync, say } = world, [program, ...args] = [...AHT, "team", "sync"];
  say(...numbered(500, "turn"));
  const child = new Deno.Command(program, { args, cwd: home.dir, env: home.env, clearEnv: true }).spawn();
  server.fault = () => void (server.batches.length === 2 && child.kill("SIGKILL"));
  assert.ok(!(await child.status).success);
  await sync();
  assert.deepEqual([server.batches.length, server.prompts()], [4, ["first", ...numbered(500, "turn")].sort()]);
});

/** Fails every statement on the outbox from the nth on, so that the disk is left as by a crash at that point. */
function crashAt(nth) {
  const { prepare } = DatabaseSync.prototype;
  DatabaseSync.prototype.prepare = function (sql) {
    if (this.location()?.endsWith("outbox.db") && --nth < 0) throw new Error("crashed");
    return prepare.call(this, sql);
  };
  return { [Symbol.dispose]: () => DatabaseSync.prototype.prepare = prepare };
}

Deno.test("after any mix of crashes and errors, the server holds every event exactly once", async () => {
  const round = fc.record({
    turns: fc.constantFrom(0, 1, 3, 230),
    faults: fc.array(fc.constantFrom(undefined, "forget", ...PASSING, ...CONFLICTS, ...REFUSALS), { maxLength: 4 }),
    crash: fc.option(fc.nat(45), { freq: 2, nil: Infinity }),
  });
  const property = fc.asyncProperty(fc.array(round, { minLength: 8, maxLength: 8 }), async (rounds) => {
    await using world = await arrange();
    const { server, sync, say, health } = world, said = ["first"];
    for (const { turns, faults, crash } of rounds) {
      say(...numbered(turns, "turn"));
      said.push(...numbered(turns, "turn"));
      server.fault = inTurn(...faults);
      using _crash = crashAt(crash);
      await sync();
    }
    server.fault = inTurn();
    await sync({ retry: true }, DAY);
    const events = server.events(), { waiting, quarantined, error, incomplete } = health();
    assert.deepEqual(server.prompts(), said.sort());
    // Besides the prompts: the start, an answer, a call, its result, and two usages.
    assert.deepEqual(events.map(({ sequence }) => sequence), [...Array(said.length + 6).keys()]);
    assert.equal(new Set(events.map(({ id }) => id)).size, events.length);
    assert.deepEqual([waiting, quarantined, error, incomplete], [0, 0, null, []]);
  });
  const seed = Number(Deno.env.get("SEED") ?? 2027), numRuns = Number(Deno.env.get("RUNS") ?? 5);
  await fc.assert(property, { seed, numRuns, endOnFailure: true });
});
