import assert from "node:assert/strict";
import { join } from "node:path";
import { eventsOf } from "../../../src/agents/shared/conversation.ts";
import { fakeHome } from "../../support/fake_home.ts";
import { contract, packed, survey, unpack } from "../contract.ts";
import { happened, stagingTest, trapsOf } from "../traps.ts";
import { addBlob, description, fake, openDatabase, project, transcript } from "./fake.ts";

const NAME = "cursor", test = trapsOf(NAME);

contract(NAME);
stagingTest(NAME, ".cursor");

test("with XDG_CONFIG_HOME both stores follow, but not trust or an empty transcript", async (home, folder) => {
  const left = [join(project(folder), ".workspace-trusted"), transcript(folder, "editor")];
  for (const path of left) home.write(path, "");
  await home.aht("mv", "code/paper", "code/thesis");
  assert.deepEqual([home.prompts(NAME, "code/thesis"), left.map((path) => home.exists(path))], [["one"], [true, true]]);
}, (home) => home.env.XDG_CONFIG_HOME = home.path(".config"));

Deno.test("cursor: a chat's own key travels with its blobs, and is in none of its events", async () => {
  await using home = fakeHome(), far = fakeHome();
  const folder = home.mkdir("code/paper"), id = fake.begin(home, folder, "one", { blobEncryptionKey: "the-key" });
  const bundle = await packed(home, NAME, folder);
  assert.ok(!JSON.stringify([...eventsOf(bundle.reader, bundle.sessions[0])]).includes("the-key"));
  await unpack(far, NAME, bundle, "src/q");
  using database = openDatabase(far, far.path("src/q"), id);
  assert.equal(description(database).blobEncryptionKey, "the-key");
});

test("without a transcript, the messages in the database and its log are read", async (home, folder, id) => {
  home.remove(project(folder));
  using database = openDatabase(home, folder, id);
  database.exec("PRAGMA journal_mode = WAL");
  addBlob(database, { role: "user", content: "<user_info>Linux</user_info>" });
  addBlob(database, {
    role: "assistant",
    content: [{ type: "tool-call", toolName: "Write", args: { path: "a", contents: "y" } }],
  });
  assert.deepEqual(await happened(home, NAME, "prompt", "edit"), [{ kind: "prompt", text: "one" }, {
    kind: "edit",
    path: "a",
    after: "y",
  }]);
});

test("a layout that is not known is reported", async (home) => {
  home.write(".cursor/chats/v2/chat/data", "");
  const { problems, history } = await survey(home, NAME);
  assert.deepEqual([/v2 is not in a layout/.test(problems.join()), history.sessions.length], [true, 1]);
});
