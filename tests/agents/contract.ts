// What every agent must do. An agent's own test file calls `contract(name)`, and adds what is particular to it.
import assert from "node:assert/strict";
import { eventsOf } from "../../src/agents/shared/conversation.ts";
import { agentNamed } from "../../src/agents/mod.ts";
import { PathMap } from "../../src/base/path_map.ts";
import { bytesOf } from "../../src/base/source.ts";
import { deliver } from "../../src/projects/arrivals.ts";
import { openStore, rootsOf, Survey } from "../../src/projects/stores.ts";
import { transact } from "../../src/projects/transaction.ts";
import { FAKE_AGENTS, fakeHome } from "../support/fake_home.ts";

/** An agent's store as it is now. `folders` are known to aht. */
export function survey(home, name, ...folders) {
  const context = home.context(), agent = agentNamed(name);
  return Survey.of(
    agent,
    openStore(context, agent, rootsOf(context, agent)[0].root, folders.map((folder) => home.path(folder))),
  );
}

/** A folder's history, packed and then read into memory, as an archive would hold it. */
export async function packed(home, name, folder) {
  const { reader, store, history, error } = await survey(home, name, folder);
  assert.equal(error, undefined);
  const within = (items) => items.filter((item) => store.platform.spelling.contains(home.path(folder), item.folder));
  const bundle = await reader.pack(store, history, {
    sessions: within(history.sessions),
    folders: within(history.folders),
  });
  const detach = (item) => ({
    ...JSON.parse(JSON.stringify({ ...item, files: [] })),
    files: item.files.map((file) => ({
      ...file,
      path: undefined,
      bytes: bytesOf({ path: file.path, bytes: file.bytes, limit: file.size }),
    })),
  });
  return {
    reader,
    from: home.path(folder),
    sessions: bundle.sessions.map(detach),
    folders: bundle.folders.map(detach),
  };
}

/** Puts a bundle into a home's store for a folder, and gives what became of each session. */
export async function unpack(home, name, bundle, folder, more = {}) {
  const context = home.context(),
    paths = new PathMap([{ from: bundle.from, to: home.mkdir(folder) }], context.platform.spelling);
  const deliveries = [...bundle.sessions, ...bundle.folders].map((item) => ({
    item,
    to: paths.apply(item.folder),
    paths,
    ...more,
  }));
  const store = await survey(home, name, folder);
  const delivered = await transact(context, { apply: true }, (transaction) => deliver(transaction, store, deliveries));
  return deliveries.slice(0, bundle.sessions.length).map((delivery) => {
    const { as, result } = delivered.get(delivery);
    return result.status === "done" ? as : `${result.status}: ${result.reason}`;
  });
}

/** `command: false` is for an agent that cannot be started from a command line. */
export function contract(name, { command = true } = {}) {
  const fake = FAKE_AGENTS[name];
  const test = (title, body) =>
    Deno.test(`${name}: ${title}`, async () => {
      await using home = fakeHome();
      await body(home, (folder, prompt) => home.session(name, folder, prompt), (folder) => home.prompts(name, folder));
    });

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

  test("a move takes the sessions of subfolders along, and no neighbour's", async (home, begin, prompts) => {
    const target = `code/Thèse 论文 "v2" 100%_`.replaceAll('"', Deno.build.os === "windows" ? "'" : '"');
    const id = begin("code/p", "root");
    begin("code/p/x", "subfolder");
    for (const neighbour of ["code/p-x", "code/p2", "code/p_x"]) begin(neighbour, neighbour);
    await home.aht("adopt", "--apply");
    await home.rename("code/p", target);
    const before = home.snapshot();
    assert.equal((await home.aht("reconcile", "--steps")).moves.length, 2);
    assert.deepEqual(home.snapshot(), before, "a dry run changes nothing");
    await home.aht("reconcile", "--apply");
    assert.deepEqual(home.sessions(name, target), [{ id, prompts: ["root"] }]);
    assert.deepEqual([prompts(`${target}/x`), prompts("code/p")], [["subfolder"], []]);
    const { sessions } = (await survey(home, name, target, `${target}/x`, "code/p-x", "code/p2", "code/p_x")).history;
    const folders = [target, `${target}/x`, "code/p-x", "code/p2", "code/p_x"].map((folder) => home.path(folder));
    assert.deepEqual(sessions.map(({ folder }) => folder).sort(), folders.sort());
    for (const neighbour of ["code/p-x", "code/p2", "code/p_x"]) assert.ok(prompts(neighbour).includes(neighbour));
  });

  test("two folders swap, and swap back", async (home, begin, prompts) => {
    begin("code/a", "otter");
    begin("code/b", "heron");
    await home.aht("adopt", "--apply");
    for (const expected of [["heron", "otter"], ["otter", "heron"]]) {
      await home.swap("code/a", "code/b");
      await home.aht("reconcile", "--apply");
      assert.deepEqual([...prompts("code/a"), "|", ...prompts("code/b")], expected.toSpliced(1, 0, "|"));
    }
  });

  test("sessions begun at the target stay, and ours join them", async (home, begin, prompts) => {
    begin("code/paper", "before");
    await home.aht("adopt", "--apply");
    await home.rename("code/paper", "code/thesis");
    begin("code/thesis", "after");
    await home.aht("reconcile", "--apply");
    assert.deepEqual([prompts("code/thesis"), prompts("code/paper")], [["after", "before"], []]);
  });

  test("a new folder at the old path keeps its own sessions", async (home, begin, prompts) => {
    begin("code/paper", "old");
    await home.aht("adopt", "--apply");
    await home.rename("code/paper", "code/thesis");
    begin("code/paper", "new");
    await home.aht("reconcile", "--apply");
    assert.deepEqual([prompts("code/thesis"), prompts("code/paper")], [["old"], ["new"]]);
  });

  test("an open session waits, and goes where its folder is when it ends", async (home, begin, prompts) => {
    const id = begin("code/paper", "one");
    await home.aht("adopt", "--apply");
    const end = home.open(name, "code/paper", id);
    await home.rename("code/paper", "code/thesis");
    const { applied_moves: [move] } = await home.aht("reconcile", "--apply");
    assert.deepEqual([move.stores, prompts("code/thesis")], [{ [name]: "waiting" }, []]);
    assert.equal((await home.aht("status")).waiting[0].sessions, 1);
    home.carryOn(name, "code/paper", id, "two");
    await home.rename("code/thesis", "code/book");
    end();
    await home.aht("reconcile", "--apply");
    assert.deepEqual([prompts("code/book"), prompts("code/thesis"), prompts("code/paper")], [["one", "two"], [], []]);
    assert.deepEqual((await home.aht("status")).waiting, []);
  });

  test("a copy has sessions of its own", async (home, begin, prompts) => {
    const id = begin("code/paper", "shared");
    await home.aht("adopt", "--apply");
    home.copy("code/paper", "code/twin");
    await home.aht("reconcile", "--apply");
    const [copy] = home.sessions(name, "code/twin");
    assert.notEqual(copy.id, id);
    home.carryOn(name, "code/twin", copy.id, "twin only");
    home.carryOn(name, "code/paper", id, "paper only");
    await home.aht("reconcile", "--apply");
    assert.deepEqual([prompts("code/paper"), prompts("code/twin")], [["paper only", "shared"], [
      "shared",
      "twin only",
    ]]);
  });

  test("a copy made while a session is open gets none of its later turns", async (home, begin, prompts) => {
    const id = begin("code/draft", "shared"), end = home.open(name, "code/draft", id);
    await home.aht("mv", "code/draft", "code/paper");
    await home.aht("cp", "code/paper", "code/twin");
    home.carryOn(name, "code/draft", id, "later");
    await home.aht("mv", "code/twin", "code/other");
    end();
    await home.aht("reconcile", "--apply");
    assert.deepEqual([prompts("code/paper"), prompts("code/other")], [["later", "shared"], ["shared"]]);
    assert.deepEqual((await home.aht("status")).waiting, []);
  });

  test("a rollback keeps the turns written since, and takes unused copies out", async (home, begin, prompts) => {
    const id = begin("code/paper", "one");
    await home.aht("mv", "code/paper", "code/thesis");
    home.carryOn(name, "code/thesis", id, "two");
    await home.aht("cp", "code/thesis", "code/twin");
    await home.aht("rollback", "--apply");
    assert.deepEqual([prompts("code/twin"), prompts("code/thesis")], [[], ["one", "two"]]);
    await home.aht("rollback", "--apply");
    assert.deepEqual([prompts("code/paper"), prompts("code/thesis")], [["one", "two"], []]);
  });

  test("a damaged session loses nothing and holds up no other", async (home, begin, prompts) => {
    fake.damage(home, home.path("code/paper"), begin("code/paper", "damaged"));
    begin("code/paper", "sound");
    await home.aht("mv", "code/paper", "code/thesis");
    assert.deepEqual(prompts("code/thesis"), ["damaged", "sound"]);
    const { reader, sessions } = await packed(home, name, "code/thesis");
    const typed = sessions.flatMap((session) => [...eventsOf(reader, session)]).filter(({ kind }) => kind === "prompt");
    assert.deepEqual(typed.map(({ text }) => text).sort(), ["damaged", "sound"]);
  });

  test("a bundle holds no login, and unpacks at another path in a home that is in use", async (home, begin) => {
    const id = begin("code/paper", "root");
    begin("code/paper/figures", "subfolder");
    begin("code/other", "unrelated");
    fake.logIn(home, "the-login-secret");
    await home.aht("adopt", "--apply");
    const { reader, store, history } = await survey(home, name, "code/paper", "code/paper/figures");
    const bundle = await packed(home, name, "code/paper");
    const everything = await reader.pack(store, history, history);
    for (const { files, detail } of [...everything.sessions, ...everything.folders]) {
      assert.ok(!`${JSON.stringify(detail)}${files.map((file) => bytesOf(file))}`.includes("the-login-secret"));
    }
    await using far = fakeHome();
    far.session(name, "src/q", "already there");
    assert.deepEqual(await unpack(far, name, bundle, "src/q"), ["added", "added"]);
    assert.deepEqual([far.prompts(name, "src/q"), far.prompts(name, "src/q/figures")], [["already there", "root"], [
      "subfolder",
    ]]);
    assert.ok(far.sessions(name, "src/q").some((session) => session.id === id));
    assert.deepEqual(await unpack(far, name, bundle, "src/q"), ["present", "present"]);
  });

  test("a bundle unpacks into a home that has never run the agent", async (home, begin) => {
    begin("code/paper", "one");
    await using far = fakeHome();
    fake.install?.(far);
    assert.deepEqual(
      await unpack(far, name, await packed(home, name, "code/paper"), "src/q", { touched: Date.now() }),
      ["added"],
    );
    assert.deepEqual(far.prompts(name, "src/q"), ["one"]);
  });

  test("versions are told apart by conversation", async (home, begin, prompts) => {
    const id = begin("code/paper", "one"), first = await packed(home, name, "code/paper");
    await using far = fakeHome();
    far.session(name, "src/other", "unrelated");
    await unpack(far, name, first, "src/q");
    far.carryOn(name, "src/q", id, "there");
    assert.deepEqual(await unpack(home, name, await packed(far, name, "src/q"), "code/paper"), ["continued"]);
    assert.deepEqual(home.sessions(name, "code/paper"), [{ id, prompts: ["one", "there"] }]);
    assert.deepEqual(await unpack(home, name, first, "code/paper"), ["present"]);

    home.carryOn(name, "code/paper", id, "here too");
    far.carryOn(name, "src/q", id, "there again");
    const diverged = await packed(far, name, "src/q");
    assert.deepEqual(await unpack(home, name, diverged, "code/paper"), ["diverged"]);
    assert.deepEqual(await unpack(home, name, diverged, "code/paper"), ["present"]);
    assert.deepEqual(prompts("code/paper"), ["here too", "one", "one", "there", "there", "there again"]);
  });

  test("names in a bundle cannot lead out of the store", async (home, begin) => {
    begin("code/paper", "one");
    const bundle = await packed(home, name, "code/paper"), [session] = bundle.sessions;
    const escapes = [1, 2, 3, 4, 5].map((levels) => `${"../".repeat(levels)}planted`);
    const strays = session.files.flatMap((file) =>
      escapes.map((escape) => ({ ...file, name: file.name.replace(/[^/]*$/, escape) }))
    );
    bundle.sessions = [
      { ...session, files: [...session.files, ...strays] },
      ...escapes.map((id) => ({ ...session, id })),
    ];
    await using far = fakeHome();
    far.session(name, "src/other", "unrelated");
    await unpack(far, name, bundle, "src/q");
    assert.deepEqual(Object.keys(far.snapshot("..")).filter((file) => /(^|\/)planted/.test(file)), []);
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

  Deno.test(`${name}: says how to resume a session`, async () => {
    const line = (await agentNamed(name).launcher?.())?.command({ do: "resume", session: "the-id" });
    assert.equal(line?.some((word) => word.includes("the-id")) ?? false, command);
  });
}
