import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { agentNamed } from "../../src/agents/mod.ts";
import { lockState } from "../../src/projects/transaction.ts";
import { fakeHome } from "../support/fake_home.ts";
import { marksOf, pixelsOf } from "./support.ts";

// Where a badge is kept in the folder's own files, which needs no desktop to test: Dolphin on Linux, and Explorer.
const WINDOWS = Deno.build.os === "windows";
const [FILE, SECTION, OWN_ICON] = WINDOWS
  ? ["desktop.ini", "[.ShellClassInfo]", "IconResource=mine.ico,0"]
  : [".directory", "[Desktop Entry]", "Icon=folder-red"];
const test = (name, fn) => Deno.test({ name, ignore: Deno.build.os === "darwin" }, fn);

async function desktopHome(...projects) {
  const home = fakeHome();
  home.env.XDG_CURRENT_DESKTOP = "KDE";
  for (const folder of projects) await home.session("claude", folder, "hello");
  await home.aht("adopt", "--apply");
  return home;
}

const refresh = async (home, flag = "--refresh") => marksOf(home, await home.aht("icons", flag));

function iconOf(home, folder) {
  const [, name] = home.read(`${folder}/${FILE}`).match(/^Icon\w*=.*\.aht[\\/]([\w.-]+)/m);
  const bytes = Deno.readFileSync(home.path(folder, ".aht", name));
  return WINDOWS ? bytes.slice(new DataView(bytes.buffer).getUint32(6 + 16 * 3 + 12, true)) : bytes;
}

test("badges follow first use, a move and a handover, and clearing restores every folder", async () => {
  await using home = await desktopHome("code/paper");
  await home.aht("tag", home.mkdir("code/fresh"), "--apply");
  home.write("code/clone/.git/HEAD", "ref: refs/heads/main\n");
  home.write("code/clone/.git/info/exclude", "\uFEFF# mine\r\n*.log");
  const before = home.snapshot("code");
  assert.deepEqual(await refresh(home), {
    "code/clone": "git",
    "code/fresh": "agent:aht",
    "code/paper": "agent:claude",
  });
  assert.ok(home.read("code/clone/.git/info/exclude").includes(`\n${FILE}\n`));

  await home.session("codex", "code/paper", "hello");
  await home.aht("mv", "code/paper", "code/thesis");
  assert.equal((await refresh(home, "--auto"))["code/thesis"], "agent:claude agent:codex");
  for (const agent of ["claude", "codex"]) {
    assert.ok(pixelsOf(iconOf(home, "code/thesis"), agentNamed(agent).look.color) > 900);
  }
  assert.deepEqual((await home.aht("icons", "--auto")).changes.drawn, []);
  assert.match(await home.shows("icons"), /thesis +Claude Code, Codex\n\n3 folders have a badge/);
  await home.aht("mv", "code/thesis", "code/paper");

  const registry = home.json(".aht/registry.json");
  Object.values(registry.projects).find(({ real_path }) => real_path.endsWith("paper")).away = { remote: "box" };
  home.write(".aht/registry.json", registry);
  assert.equal((await refresh(home, "--auto"))["code/paper"], "agent:away");

  assert.equal((await home.aht("icons", "--clear")).changes.cleared.length, 3);
  assert.deepEqual(home.snapshot("code"), before);
  assert.ok(!home.exists("code/clone/.aht"));
  assert.deepEqual(await refresh(home, "--auto"), {});
  assert.equal((await home.aht("icons", "--refresh")).badged, 3);
  await home.aht("uninstall", "--remove-icons");
  assert.deepEqual(home.snapshot("code"), before);
});

test("a copy loses its source's badge, and gets its own once it is a project", async () => {
  await using home = await desktopHome("code/paper");
  await refresh(home);
  home.copy("code/paper", "code/copy");
  await refresh(home);
  assert.ok(!home.exists(`code/copy/${FILE}`));
  assert.deepEqual([...Deno.readDirSync(home.path("code/copy/.aht"))].map(({ name }) => name).sort(), [
    ".gitignore",
    ".project-id",
  ]);
  await home.aht("reconcile", "--copies", "independent");
  assert.deepEqual(await refresh(home, "--auto"), { "code/copy": "agent:aht", "code/paper": "agent:claude" });
});

test("a user's icon is left alone, and the rest of a user's file comes back byte for byte", async () => {
  const files = {
    own: Buffer.from(`${SECTION}\r\n${OWN_ICON}\r\n`),
    marked: Buffer.from("\uFEFF; café\r\n[ViewState]\r\nMode=4"),
    ansi: Buffer.from(`${SECTION}\nInfoTip=caf\xE9\n`, "latin1"),
    wide: Buffer.from(`\uFEFF\r\n${SECTION}\r\nInfoTip=日本\r\n`, "utf16le"),
  };
  await using home = await desktopHome(...Object.keys(files).map((name) => `code/${name}`));
  for (const [name, bytes] of Object.entries(files)) home.write(`code/${name}/${FILE}`, bytes);
  const before = home.snapshot("code"), { changes, badged } = await home.aht("icons", "--refresh");
  assert.deepEqual([changes.left_alone, badged], [[home.path("code/own")], 3]);
  assert.match(home.read(`code/marked/${FILE}`), /; café\r\n\[.*\]\r\nIcon.*\r\n\[ViewState\]/);
  assert.match(
    Buffer.from(Deno.readFileSync(home.path("code/wide", FILE))).toString("utf16le"),
    /aht-badge.*\r\nInfoTip=日本/,
  );
  await home.aht("icons", "--clear");
  assert.deepEqual(home.snapshot("code"), before);
});

test("the settings choose the marks, AHT_NO_ICONS stops the automatic runs, and none needs aht's lock", async () => {
  await using home = await desktopHome("code/paper");
  home.write("code/paper/.git/HEAD", "ref: refs/heads/main\n");
  using _lock = await lockState(home.context());
  await home.run(["icons", "--auto"], { env: { AHT_NO_ICONS: "1" } });
  assert.ok(!home.exists(`code/paper/${FILE}`));
  for (const [off, marks] of [["icons_git", "agent:claude"], ["icons_agent", "git"], ["icons_enabled", undefined]]) {
    home.write(".aht/config.json", { [off]: false });
    assert.equal((await refresh(home, "--auto"))["code/paper"], marks);
    assert.equal(home.exists(`code/paper/${FILE}`), marks !== undefined);
  }
});

Deno.test(
  { name: "without a desktop nothing is written, and never through a link", ignore: Deno.build.os !== "linux" },
  async () => {
    await using home = await desktopHome("code/paper");
    delete home.env.XDG_CURRENT_DESKTOP;
    home.write("code/clone/.git/HEAD", "");
    home.write("elsewhere/aht-badge.txt", "mine");
    Deno.symlinkSync(home.path("elsewhere"), home.path("code/clone/.aht"));
    const before = home.snapshot();
    assert.equal((await home.aht("icons", "--refresh")).state, "no-desktop");
    assert.deepEqual([home.snapshot(), home.exists(".aht/badges.json")], [before, false]);

    const { code, out } = await home.run(["icons", "--refresh"], { env: { XDG_CURRENT_DESKTOP: "KDE" } });
    assert.equal(code, 1);
    assert.match(out, /1 folder has a badge[^]*clone.*is not a folder[^]*Partly done/);
    await home.aht("icons", "--clear");
    assert.deepEqual(home.snapshot(), before);
  },
);

test("an empty folder gets no badge file", async () => {
  await using home = await desktopHome();
  await home.run(["hook", "--shell"], {
    cwd: home.mkdir("code/new"),
    env: { AHT_NO_BACKUP: "1", AHT_NO_CHECKPOINT: "1" },
  });
  await refresh(home);
  assert.deepEqual([(await home.aht("status")).tracked, home.snapshot("code/new")], [1, {}]);
  home.write("code/new/file", "");
  await refresh(home);
  assert.ok(home.exists(`code/new/${FILE}`));
});

test("drawing and clearing have a plan and are operations, and the watcher's upkeep is neither", async () => {
  await using home = await desktopHome("code/paper");
  home.write("code/paper/notes.txt", "");
  const before = home.snapshot();
  const plan = await home.aht("icons", "--refresh", "--dry-run");
  assert.deepEqual(plan.planned.draw, [{ path: home.path("code/paper"), marks: ["agent:claude"] }]);
  assert.deepEqual(home.snapshot(), before);

  const upkeep = await home.aht("icons", "--auto");
  assert.deepEqual([upkeep.outcome, upkeep.operation, upkeep.badged], ["done", undefined, 1]);
  const { plan_id, planned } = await home.aht("icons", "--clear", "--dry-run");
  assert.deepEqual(planned.clear, [home.path("code/paper")]);
  const cleared = await home.aht("icons", "--clear", "--plan-id", plan_id);
  assert.match(home.read(`.aht/operations/${cleared.operation}.json`), /"irreversible": "aht icons --refresh/);
  assert.equal((await home.aht("icons", "--clear")).outcome, "nothing to do");
  assert.equal((await home.run(["icons", "--refresh", "--plan-id", plan.plan_id])).code, 3);
});
