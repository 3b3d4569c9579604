import assert from "node:assert/strict";
import { join } from "node:path";
import { fakeHome } from "../../support/fake_home.ts";
import { transcript } from "./fake.ts";

const findings = async (home) =>
  JSON.parse((await home.run(["doctor", "--json"])).out).checks
    .filter(({ check, warning }) => check === "sessions" && warning).map(({ detail }) => detail);

Deno.test("doctor reports transcripts under another name than their session's, also after a move", async () => {
  await using home = fakeHome();
  const id = home.session("claude", "code/a", "one"), file = (name) => transcript(home, home.path("code/a"), name);
  home.write(file("agent-a1b2c3"), home.read(file(id)));
  assert.deepEqual(await findings(home), []);
  home.write(file(crypto.randomUUID()), home.read(file(id)));
  assert.match((await findings(home)).join(), /^Claude Code: 1 transcript is not named after/);
  home.write(file(`${id} (conflicted copy)`), home.read(file(id)));
  assert.match((await findings(home)).join(), /2 transcripts are not named after/);
  await home.aht("mv", "code/a", "code/b");
  assert.match((await findings(home)).join(), /conflicted copy/);
});

Deno.test("doctor reports the desktop app's entries that have no transcript", async () => {
  await using home = fakeHome();
  const list = join(home.context().platform.appDataFolder, "Claude/claude-code-sessions/account/org");
  home.write(join(list, "local_1.json"), { cliSessionId: home.session("claude", "code/a", "one") });
  home.write(join(list, "local_2.json"), "{ cut");
  home.write(join(list, "local_3.json"), { cliSessionId: "put-away", isArchived: true });
  assert.deepEqual(await findings(home), []);
  home.write(join(list, "local_4.json"), { cliSessionId: "lost" });
  assert.match((await findings(home)).join(), /desktop app lists 1 session with no transcript: lost/);
});
