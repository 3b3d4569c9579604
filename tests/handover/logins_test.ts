import assert from "node:assert/strict";
import { contents, editEntry, HERE, remoteTest, THERE, writeAll } from "./support.ts";

const LOGINS = {
  "codex/auth.json": "key",
  "codex/config.toml": "key",
  "claude/.credentials.json": "key",
  "claude/backups/.claude.json.backup.1": "key",
  "hermes/profiles/work/.env": "key",
  "linked-one-by-one": "key",
  "claude.json": "{}",
};
const OTHERS = { "codex/AGENTS.md": "a", "claude/skills/a/run.sh": "s", "vimrc": "v", "src/auth.json": "{}" };

function dotfiles(home) {
  writeAll(home, HERE, { ...LOGINS, ...OTHERS });
  home.env.CLAUDE_CONFIG_DIR = home.path(HERE, "claude");
  home.mkdir(".gemini");
  const links = { ".codex": "codex", ".hermes": "hermes", ".gemini/oauth_creds.json": "linked-one-by-one" };
  for (const [link, name] of Object.entries({ ...links, ".claude.json": "claude.json" })) {
    Deno.symlinkSync(home.path(HERE, name), home.path(link));
  }
}

remoteTest("logins inside a project stay on their own machine, both ways", async ({ home, far, send, takeBack }) => {
  dotfiles(home);
  assert.match(await home.shows("handover", HERE, "--no-start"), /can hold a login.*codex\/auth\.json/s);
  await send();
  assert.deepEqual(contents(far, THERE), OTHERS);

  const theirs = {
    "codex/auth.json": "theirs",
    "codex/.credentials.json": "theirs",
    "qwen/oauth_creds.json": "theirs",
  };
  writeAll(far, THERE, { ...theirs, vimrc: "changed", claude: null });
  Deno.symlinkSync(far.path(THERE, "qwen"), far.path(".qwen"));
  assert.match(`${(await takeBack()).warnings}`, /can hold a login/);
  const { "claude/skills/a/run.sh": _, ...others } = { ...OTHERS, vimrc: "changed" };
  assert.deepEqual(contents(home, HERE), { ...LOGINS, ...others });

  assert.match(await home.shows("mirror", HERE, "--on"), /can hold a login/);
  assert.deepEqual(contents(far, THERE), { ...theirs, ...others });
});

remoteTest(
  "a login that was sent before is deleted on neither side",
  async ({ home, far, send, takeBack, refused }) => {
    writeAll(home, HERE, { "codex/auth.json": "key", a: "a" });
    await send();
    home.env.CODEX_HOME = home.path(HERE, "codex");
    await takeBack();
    await home.aht("mirror", HERE, "--on");
    assert.deepEqual([home, far].map((one) => one.read(`${one === far ? THERE : HERE}/codex/auth.json`)), [
      "key",
      "key",
    ]);

    // The folder would be replaced with all that is in it.
    writeAll(far, THERE, { codex: null });
    writeAll(far, THERE, { codex: "a file now" });
    assert.match(await refused("reclaim", HERE, "--apply"), /codex holds a login/);
    assert.equal(home.read(`${HERE}/codex/auth.json`), "key");
  },
);

remoteTest("a project may be an agent's home, hold aht's folder, or lie in a store", async ({ home, far, send }) => {
  writeAll(home, ".", { ".claude/CLAUDE.md": "c", ".claude/.credentials.json": "key", ".hermes/work/p/a.json": "{}" });
  for (const folder of [".claude", ".hermes/work/p"]) await home.aht("handover", folder, "--apply", "--no-start");
  assert.deepEqual([contents(far, ".claude"), contents(far, ".hermes/work/p")], [{ "CLAUDE.md": "c" }, {
    "a.json": "{}",
  }]);

  writeAll(home, ".", { [`${HERE}/a`]: "a", ".aht/team/0123/key": "key" });
  await home.rename(".aht", `${HERE}/state`);
  home.env.AHT_HOME = home.path(HERE, "state");
  home.env.HERMES_HOME = home.mkdir(`${HERE}/.hermes`);
  await send();
  assert.deepEqual(contents(far, THERE), { a: "a" });
});

remoteTest("what an earlier run included is held to today's rule", async ({ home, far, send }) => {
  writeAll(home, ".", { [`${HERE}/a`]: "a", ".codex/auth.json": "key", "lib/l": "l" });
  await home.aht("tag", HERE, "--apply");
  editEntry(home, { extras: [home.path(".codex/auth.json"), home.path("lib")] });
  assert.match(await home.shows("mirror", HERE, "--on"), /auth\.json was included once/);
  assert.deepEqual((await send()).extras, [home.path("lib")]);
  assert.deepEqual([far.exists(".codex/auth.json"), far.exists("lib/l")], [false, true]);
});
