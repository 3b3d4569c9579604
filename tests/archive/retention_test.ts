import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { agentNamed } from "../../src/agents/mod.ts";
import { DAY } from "../../src/base/time.ts";
import { survey } from "../agents/contract.ts";
import { fakeHome } from "../support/fake_home.ts";
import { claudeFile } from "./support.ts";

Deno.test("retention says what goes when, and --keep changes one key of a file as its user saved it", async () => {
  await using home = fakeHome();
  for (const days of [40, 26, 1]) {
    const time = new Date(Date.now() - days * DAY);
    Deno.utimeSync(claudeFile(home, "code/a", home.session("claude", "code/a", "one")), time, time);
  }
  const saved = '\uFEFF{\r\n  // mine\r\n  "model": "opus"\r\n}\r\n';
  home.write(".claude/settings.json", saved);
  assert.match(await home.shows("retention"), /after 30 days: 1 session at its next clean-up, 1 session within a week/);
  await home.aht("retention", "--keep");
  const bytes = () => Buffer.from(Deno.readFileSync(home.path(".claude/settings.json"))).toString();
  assert.equal(bytes(), saved);
  assert.equal((await home.aht("retention", "--keep", "--apply")).agents[0].deletes, false);
  assert.equal(bytes(), saved.replace('"opus"', '"opus",\r\n  "cleanupPeriodDays": 36500'));
});

Deno.test("a period of 0 and broken settings are warned of, and never pass for keeping", async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "one");
  home.write(".claude/settings.json", { cleanupPeriodDays: 0 });
  assert.match(await home.shows("retention"), /does not mean "keep forever"/);
  home.write(".claude/settings.json", { cleanupPeriodDays: "999" });
  assert.match(await home.shows("retention"), /after 30 days[^]*"999", which is not a number/);
  home.write(".claude/settings.json", "{ broken");
  const { code, out } = await home.run(["retention", "--keep", "--apply"]);
  assert.deepEqual([code, home.read(".claude/settings.json")], [1, "{ broken"]);
  assert.match(out, /may delete history[^]*was not changed: .* not valid JSON/);
});

Deno.test("each agent's own settings are read, and turned off in its own way", async () => {
  await using home = fakeHome();
  for (const store of [".gemini/tmp", ".qwen/projects"]) home.mkdir(store);
  home.write(".gemini/settings.json", { general: { sessionRetention: { maxAge: "2w", maxCount: 50 } } });
  home.write(".hermes/config.yaml", "# mine\r\nmodel: x\r\nsessions:\r\n  retention_days: 45\r\n");
  home.session("hermes", "code/a", "one");
  home.write(".hermes/profiles/work/state.db", Deno.readFileSync(home.path(".hermes/state.db")));
  const rules = async (name) => agentNamed(name).retention((await survey(home, name)).store);
  const limits = () =>
    Promise.all(["gemini", "qwen", "hermes"].map((name) => rules(name).then(({ days, most }) => [days, most])));
  assert.deepEqual(await limits(), [[14, 50], [30, undefined], [45, undefined]]);
  await home.aht("retention", "--keep", "--apply");
  assert.deepEqual((await limits()).flat(), Array(6).fill(undefined));
  assert.equal(
    home.read(".hermes/config.yaml"),
    "# mine\r\nmodel: x\r\nsessions:\r\n  retention_days: 45\r\n  auto_prune: false\r\n",
  );
  assert.equal(home.read(".hermes/profiles/work/config.yaml"), "sessions:\n  auto_prune: false\n");
});
