import assert from "node:assert/strict";
import { eventsOf } from "../../../src/agents/shared/conversation.ts";
import { bytesOf } from "../../../src/base/source.ts";
import { FAKE_AGENTS } from "../../support/fake_home.ts";
import { packed, sessionsFound, survey, testsOf } from "./support.ts";

/** Listing, search, reports and backups. */
export function readerContract({ name, keyedBy }) {
  const fake = FAKE_AGENTS[name];
  const test = testsOf(name);

  test("a store that does not exist is empty, and looking makes none", async (home) => {
    const empty = await survey(home, name);
    assert.deepEqual([empty.error, empty.items, await empty.live()], [undefined, [], []]);
    assert.deepEqual(home.snapshot(), {});
  });

  test("history names each session's folder and times, and the stamp follows the conversation", async (home, begin) => {
    const start = Date.now(), id = begin("code/paper", "one");
    const look = async () => (await survey(home, name, "code/paper")).history.sessions;
    const [session, ...others] = await look();
    assert.deepEqual([session.id, session.folder, others], [id, home.path("code/paper"), []]);
    assert.ok(Math.abs(session.began - start) < 2000 && Math.abs(session.updated - start) < 2000);
    assert.equal((await look())[0].stamp, session.stamp);
    home.carryOn(name, "code/paper", id, "two");
    assert.notEqual((await look())[0].stamp, session.stamp);
  });

  test("events come in one model, and a cursor reads on", async (home, begin) => {
    const id = begin("code/paper", "one"), cursors = new Map();
    const readOn = async () => {
      const { reader, sessions: [{ files }] } = await packed(home, name, "code/paper");
      return files.filter(({ role }) => role !== "data").flatMap((file) => {
        const cursor = file.role === "log" && cursors.get(file.name) || { offset: 0 },
          events = [...reader.read(file, cursor)];
        cursors.set(file.name, JSON.parse(JSON.stringify(cursor)));
        for (const { kind, text, offset } of events) {
          assert.ok(
            [...reader.read(file, { offset })].some((again) => again.kind === kind && again.text === text),
            `${kind} again`,
          );
        }
        assert.ok(!/\b(one|two|Noted)\b/.test(JSON.stringify(cursor)), "a cursor holds nothing that was said");
        return events.map((event) => ({ ...event, role: file.role }));
      });
    };
    const texts = (events, wanted) => events.filter(({ kind }) => kind === wanted).map(({ text }) => text);
    const events = await readOn();
    assert.deepEqual([texts(events, "prompt"), texts(events, "answer"), texts(events, "call")], [["one"], ["Noted."], [
      "ls",
    ]]);
    assert.ok(events.find(({ kind }) => kind === "call").shell);
    home.carryOn(name, "code/paper", id, "two");
    const later = (await readOn()).filter(({ role, text }) => role === "log" || text !== "one");
    assert.deepEqual(texts(later, "prompt"), ["two"]);
  });

  test("a folder has keys exactly if the agent is keyed by path", async (home, begin) => {
    begin("code/paper", "one");
    const keys = (await survey(home, name, "code/paper")).keys(home.path("code/paper"));
    assert.equal(keys.length > 0, keyedBy === "path");
  });

  test("a damaged record hides no prompt", async (home, begin) => {
    fake.damage(home, home.path("code/paper"), begin("code/paper", "damaged"));
    begin("code/paper", "sound");
    const { reader, sessions } = await packed(home, name, "code/paper");
    const typed = sessions.flatMap((session) => [...eventsOf(reader, session)]).filter(({ kind }) => kind === "prompt");
    assert.deepEqual(typed.map(({ text }) => text).sort(), ["damaged", "sound"]);
  });

  test("a bundle holds no login", async (home, begin) => {
    begin("code/paper", "one");
    fake.logIn(home, "the-login-secret");
    const { reader, store, history } = await survey(home, name, "code/paper");
    const { sessions, folders } = await reader.pack(store, history, history);
    assert.equal(sessions.length, 1);
    for (const { files, detail } of [...sessions, ...folders]) {
      assert.ok(!`${JSON.stringify(detail)}${files.map((file) => bytesOf(file))}`.includes("the-login-secret"));
    }
  });

  test("status, search, reports and backups have its sessions", async (home, begin) => {
    const id = begin("code/paper", "remember otter17");
    await home.aht("adopt", "--apply");
    const { backends } = await home.aht("status");
    assert.equal(backends.find((row) => row.name === name).sessions, 1);
    assert.deepEqual(await sessionsFound(home, "otter17"), [id]);
    assert.equal((await home.aht("report")).totals.sessions, 1);
    await home.aht("backup");
    home.remove((await survey(home, name)).store.root);
    home.remove(".aht/ledger");
    assert.deepEqual(await sessionsFound(home, "otter17"), [id]);
  });
}
