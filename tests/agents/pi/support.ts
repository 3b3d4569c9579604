import { eventsOf } from "../../../src/agents/shared/conversation.ts";
import { fakeHome } from "../../support/fake_home.ts";
import { packed, survey } from "../contract.ts";

/** Tests of one agent, each in a home of its own. */
export const testsOf = (name) => (title, body) =>
  Deno.test(`${name}: ${title}`, async () => {
    await using home = fakeHome();
    await body(home);
  });

/** A folder's events, without their places and times, by kind. */
export async function eventsIn(home, name, folder) {
  const { reader, sessions } = await packed(home, name, folder);
  const events = sessions.flatMap((session) => [...eventsOf(reader, session)]);
  const plain = ({ kind: _kind, offset: _offset, time: _time, id: _id, ...rest }) => JSON.parse(JSON.stringify(rest));
  return (kind) => events.filter((event) => event.kind === kind).map(plain);
}

export async function statesOf(home, name) {
  return (await (await survey(home, name)).live()).map(({ state }) => state);
}
