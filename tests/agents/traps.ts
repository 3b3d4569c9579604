// For the tests of what is particular to one agent.
import assert from "node:assert/strict";
import { join } from "node:path";
import { eventsOf } from "../../src/agents/shared/conversation.ts";
import { agentNamed } from "../../src/agents/mod.ts";
import { PathMap } from "../../src/base/path_map.ts";
import { deliver } from "../../src/projects/arrivals.ts";
import { openStore, Survey } from "../../src/projects/stores.ts";
import { transact } from "../../src/projects/transaction.ts";
import { fakeHome } from "../support/fake_home.ts";
import { packed, survey } from "./contract.ts";

/** Gives a function that declares a test. Its body gets a home, and one session's folder `code/paper` and id. */
export function trapsOf(name) {
  return (title, body, prepare = () => {}) =>
    Deno.test(`${name}: ${title}`, async () => {
      await using home = fakeHome();
      prepare(home);
      await body(home, home.path("code/paper"), home.session(name, "code/paper", "one"));
    });
}

/** The events in `code/paper` of these kinds, without positions, times and empty fields. */
export async function happened(home, name, ...kinds) {
  const { reader, sessions } = await packed(home, name, "code/paper");
  const events = sessions.flatMap((session) => [...eventsOf(reader, session)]).filter(({ kind }) =>
    kinds.includes(kind)
  );
  return JSON.parse(
    JSON.stringify(events.map((event) => ({ ...event, offset: undefined, time: undefined, id: undefined }))),
  );
}

export async function liveStates(home, name) {
  return (await (await survey(home, name)).live()).map(({ state, waitingFor }) =>
    waitingFor ? `${state}: ${waitingFor}` : state
  );
}

/** `own` is the agent's folder in a home. */
export function stagingTest(name, own) {
  trapsOf(name)("a store staged for another machine names no path of the stage, and works there", async (home) => {
    await using far = fakeHome();
    const context = home.context(), agent = agentNamed(name), stage = home.path("stage"), to = far.path("src/q");
    const { from, sessions: [item] } = await packed(home, name, "code/paper");
    const store = { ...openStore(context, agent, agent.roots({ home: stage, env: {} })[0]), home: far.dir };
    const deliveries = [{ item, to, paths: new PathMap([{ from, to }], context.platform.spelling) }];
    await transact(context, { apply: true }, async (work) => deliver(work, await Survey.of(agent, store), deliveries));
    assert.deepEqual(far.snapshot(), {});
    assert.deepEqual(
      Object.keys(home.snapshot(stage)).filter((file) => home.read(join(stage, file)).includes(stage)),
      [],
    );
    home.copy(join(stage, own), far.path(own));
    assert.deepEqual(far.prompts(name, to), ["one"]);
  });
}
