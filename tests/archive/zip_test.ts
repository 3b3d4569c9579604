import assert from "node:assert/strict";
import { join } from "node:path";
import { filesBelow } from "../../src/base/files.ts";
import { openZip, writeZip } from "../../src/features/archive/zip/zip_file.ts";
import { bucket } from "../agents/claude/fake.ts";
import { packed, survey } from "../agents/contract.ts";
import { fakeHome } from "../support/fake_home.ts";
import { claudeFile, flip, wipe } from "./support.ts";

function zipOf(home, name, members) {
  home.mkdir(join(name, ".."));
  return writeZip(home.path(name), undefined, async (add) => {
    for (const [member, content] of Object.entries(members)) {
      const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
      await add(member, [bytes], bytes.length, Date.now());
    }
  });
}

async function membersOf(home, name) {
  using zip = await openZip(home.path(name));
  const texts = {};
  for (const { name, read } of zip.members) {
    await read((bytes) => texts[name] = (texts[name] ?? "") + new TextDecoder().decode(bytes));
  }
  return texts;
}

Deno.test("an export has live and archived sessions, and opens only with its password", async () => {
  await using home = fakeHome(), far = fakeHome();
  const deleted = home.session("claude", "code/a", "deleted");
  await home.aht("backup");
  home.remove(claudeFile(home, "code/a", deleted));
  home.session("codex", "code/a/sub", "live");
  home.session("claude", "code/ab", "a neighbour");
  const zip = home.path("out.zip"),
    exported = await home.run(["export", "code/a", "--out", zip, "--password"], { input: "sésame\r\n" });
  assert.match(exported.out, /Wrote 2 sessions.*encrypted/);
  assert.equal((await home.run(["export", "code/a", "--out", zip])).code, 3);

  const bring = (env) => far.run(["import", zip, "--to", far.mkdir("src/b"), "--apply"], { env });
  assert.match((await bring()).err, /is encrypted/);
  assert.match((await bring({ AHT_PASSWORD: "wrong" })).err, /not the password/);
  assert.equal((await bring({ AHT_PASSWORD: "sésame" })).code, 0);
  assert.deepEqual([far.prompts("claude", "src/b"), far.prompts("codex", "src/b/sub")], [["deleted"], ["live"]]);
  assert.match((await bring({ AHT_PASSWORD: "sésame" })).out, /1 session already there/);
});

Deno.test("a file that is no export, or a damaged one, changes nothing and is named", async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "one");
  await home.aht("export", "code/a");
  flip(home, "a-history.zip", 200);
  home.write("text.zip", "not a zip");
  await zipOf(home, "other.zip", { "notes.txt": "hello" });
  await zipOf(home, "later.zip", { "aht-export.json": '{"version":99}' });
  await zipOf(home, "climbs.zip", { "../planted": "x" });
  home.remove(".claude");
  const causes = {
    "a-history.zip": /damaged/,
    "text.zip": /cannot be read as a zip/,
    "other.zip": /not made by aht export/,
    "later.zip": /later aht/,
    "climbs.zip": /unsafe/i,
    "none.zip": /no file/,
  };
  for (const [name, cause] of Object.entries(causes)) {
    const { code, err } = await home.run(["import", name, "--to", "code/a", "--apply"]);
    assert.deepEqual([code, home.exists(".claude")], [2, false]);
    assert.match(err, cause);
  }
});

Deno.test("no name or field in an export leads outside the store, or plants a setting", async () => {
  await using home = fakeHome();
  home.session("claude", "code/a", "one");
  await home.aht("export", "code/a", "--out", "code/good.zip");
  const members = await membersOf(home, "code/good.zip");
  const extra = (name) => (session) => session.files.push({ ...session.files[0], name, role: "data" });
  const changes = [
    ...[
      "session/../../../settings.json",
      "plans/../settings.json",
      "settings.json",
      "/planted",
      "tasks/..\\..\\planted",
    ].map(extra),
    (session) => session.item.id = "../../settings",
    (session) => session.below = "/../../planted",
    (session) => Object.assign(session.files[0], { path: home.path("code/private"), mode: 0o777 }),
  ];
  home.write("code/private", "private words");
  const codes = [];
  for (const change of changes) {
    wipe(home);
    const manifest = JSON.parse(members["aht-export.json"]);
    change(manifest.items[0]);
    await zipOf(home, "code/bad.zip", { ...members, "aht-export.json": JSON.stringify(manifest) });
    codes.push((await home.run(["import", "code/bad.zip", "--to", "code/a", "--apply"])).code);
    const written = filesBelow(home.scratch).filter((name) => !/^home\/(\.aht|code)\//.test(name));
    assert.deepEqual(
      written.filter((name) => !/^home\/\.claude\/(history|projects\/[^/]*-code-a\/[\w-]+)\.jsonl$/.test(name)),
      [],
    );
    for (const path of written.map((name) => join(home.scratch, name))) {
      assert.ok(!home.read(path).includes("private words") && !(Deno.statSync(path).mode & 0o111));
    }
  }
  assert.deepEqual(codes, [1, 1, 0, 0, 1, 2, 2, 0]);
});

for (const sidecar of [true, false]) {
  Deno.test(`the original's zip backups are restored ${sidecar ? "with" : "without"} their sidecars`, async () => {
    await using home = fakeHome();
    const uuid = "0123456789abcdef0123456789abcdef", old = home.path("code/a"), store = bucket(home, old);
    const take = async (stamp) => {
      const members = (backend, root) =>
        filesBelow(root).map((name) => [`${backend}\\${name}`, home.read(join(root, name))]);
      await zipOf(home, `.aht/backups/${uuid}/${stamp}.zip`, {
        ...Object.fromEntries([...members("claude", store), ...members("codex", home.path(".codex/sessions"))]),
        "claude/settings.json": "{}",
      });
      if (sidecar) {
        home.write(`.aht/backups/${uuid}/${stamp}.meta.json`, { uuid, stamp, real_path: old, file_refs: ["main.c"] });
      }
    };
    const [rotated, grown] = ["rotated", "grown"].map((prompt) => home.session("claude", "code/a", prompt));
    home.session("codex", "code/a/sub", "below");
    home.session("codex", "code/a", "top");
    home.write(join(store, "memory/MEMORY.md"), "facts");
    await take("20260101-100000");
    home.remove(claudeFile(home, "code/a", rotated));
    home.carryOn("claude", "code/a", grown, "more");
    await take("20260201-100000");
    home.write(`.aht/backups/${uuid}/20260301-100000.zip`, "cut short");
    wipe(home);
    home.write("code/b/main.c", "");
    if (sidecar) assert.match(await home.shows("restore", "code/b"), RegExp(`--uuid ${uuid}`));
    home.write("code/b/.aht/.project-id", `${uuid}\n`);

    assert.equal((await home.aht("backup", "--list")).projects[0].snapshots.length, 3);
    const { notes } = await home.aht("restore", "code/b", "--apply");
    assert.deepEqual(
      [
        home.prompts("claude", "code/b"),
        home.prompts("codex", "code/b/sub"),
        home.read(join(bucket(home, home.path("code/b")), "memory/MEMORY.md")),
      ],
      [["grown", "more", "rotated"], ["below"], "facts"],
    );
    await home.aht("backup");
    assert.deepEqual(await home.aht("restore", "code/b").then((again) => [again.added, again.existing_kept]), [0, 4]);
    assert.match(notes.join("\n"), /20260301-100000.zip was passed over/);
    assert.deepEqual(filesBelow(home.path(".claude")).filter((name) => name.endsWith("settings.json")), []);
  });
}

for (const agent of ["gemini", "cursor", "kimi", "kimi-code"]) {
  Deno.test(`${agent}: the original's zip of its folder in the store is restored`, async () => {
    await using home = fakeHome();
    home.session(agent, "code/a", "otter17");
    const { reader, store } = await survey(home, agent, "code/a"), real_path = home.path("code/a");
    const folder = join(store.root, reader.keys(store, real_path)[0]);
    const members = filesBelow(folder).map((name) => [`${agent}/${name}`, Deno.readFileSync(join(folder, name))]);
    await zipOf(home, ".aht/backups/an-id/20260101-100000.zip", Object.fromEntries(members));
    home.write(".aht/backups/an-id/20260101-100000.meta.json", { real_path });
    wipe(home);
    home.write("code/b/.aht/.project-id", "an-id\n");
    await home.aht("restore", "code/b", "--apply");
    // The original did not take the transcript that Cursor writes beside a chat, on which the stand-in insists.
    if (agent === "cursor") assert.equal((await packed(home, agent, "code/b")).sessions.length, 1);
    else assert.deepEqual(home.prompts(agent, "code/b"), ["otter17"]);
  });
}
