import assert from "node:assert/strict";
import { typeCommand } from "../../src/features/terminals/launch.ts";
import { Panes } from "../../src/features/terminals/panes.ts";
import { snapshotIsDue } from "../../src/features/workspace/due.ts";
import { FAKE_AGENTS } from "../support/fake_home.ts";
import { PROGRAM, until } from "../support/home.ts";
import { realTest } from "./support/real_home.ts";

realTest("tmux takes names, folders and tasks as text, and a picker restores the chosen tabs", [], async (home) => {
  const tmux = (...args) => home.must(["tmux", ...args]), odd = "it's #(touch x) #[a] é\\ $HOME;";
  home.write(".bash_profile", `PATH=${home.env.PATH}\n`);
  home.write("../bin/claude", '#!/bin/sh\nprintf "%s|%s|%s" "$PWD" "$2" "$CLAUDECODE" > ~/t; mv ~/t ~/ran; sleep 5\n', {
    mode: 0o755,
  });
  await home.must(["tmux", "new", "-d", "-s", "work", "-n", "first"], ".", { env: { CLAUDECODE: "1" } });
  await home.aht("config", "--set", "terminal_app=tmux");
  await home.aht("workspace", "--save");
  assert.equal(snapshotIsDue(home.context()), false);

  const folder = home.mkdir(odd), task = "two\nlines\twith 'quotes' !!";
  assert.ok((await home.aht("start", folder, "--agent", "claude", "--task", task, "--window")).opened);
  await until(() => home.exists("ran"), "the agent to start");
  assert.equal(home.read("ran"), `${folder}|${task}|`);
  assert.equal(snapshotIsDue(home.context()), true);
  await tmux("set", "-w", "-t", "work:1", "window-status-style", "bg=#ff8000,fg=black");
  const [{ windows: [{ tabs }] }] = (await home.aht("workspace", "--auto")).snapshots;
  assert.deepEqual([tabs[1].title, tabs[1].color, tabs[1].panes[0].folder], [odd, "#ff8000", folder]);
  assert.deepEqual((await home.aht("goto", "first")).attach, ["tmux", "attach", "-t", "%0"]);
  assert.equal(await tmux("display", "-p", "-t", "work", "#W"), "first\n");

  const [spot] = (await Panes.read(home.context())).all;
  await spot.terminal.type(spot.pane.id, "clear; read -p 'Update? [Y/n] '");
  await until(async () => /^Update/.test((await spot.terminal.peek(spot.pane.id)).line), "the question");
  await assert.rejects(typeCommand(home.context(), spot, { command: ["claude"] }, 500), /was not typed/);

  await tmux("kill-server");
  await until(async () => (await home.aht("workspace")).open.length === 0, "tmux to end");
  const picker = await home.terminal(".", "aht", "workspace", "--restore", "--apply");
  await picker.shows(/Which snapshot/);
  await picker.press("Enter");
  await picker.shows(/Which tabs/);
  await picker.press("Space", "Enter");
  await picker.ended();
  const [{ windows: [restored] }] = (await home.aht("workspace")).open;
  const essence = ({ title, style, panes }) => [title, style, panes.map(({ folder }) => folder)];
  assert.deepEqual([restored.name, restored.tabs.map(essence)], ["work", [essence(tabs[1])]]);
  assert.equal((await home.aht("workspace", "--restore", "2", "--tabs", "2")).tabs[0].status, "open");
});

realTest(
  "the watcher takes snapshots, doctor checks them, and a resume off a terminal opens a tab",
  [],
  async (home) => {
    home.write(".bash_profile", `PATH=${home.env.PATH}\n`);
    home.write("../bin/claude", '#!/bin/sh\necho "$@" > ~/t; mv ~/t ~/ran; sleep 5\n', { mode: 0o755 });
    const folder = home.mkdir("code/password-store"), id = FAKE_AGENTS.claude.begin(home, folder, "otter17");
    await home.must(["tmux", "new", "-d"]);
    const checked = async () =>
      JSON.parse((await home.run(["doctor", "--json"])).out).checks.find(({ check }) => check === "workspace");
    assert.equal((await checked()).warning, true);
    const watcher = new Deno.Command(PROGRAM, { args: ["watch"], env: home.env, clearEnv: true }).spawn();
    await until(async () => (await home.aht("workspace")).last, "the watcher's snapshot");
    watcher.kill();
    await watcher.status;
    assert.partialDeepStrictEqual(await checked(), { warning: false, detail: "last snapshot just now" });

    const env = { TMUX: (await home.must(["tmux", "display", "-p", "#{socket_path},#{pid},0"])).trim() };
    assert.equal((await home.run(["resume-here", folder], { env })).out, "Resumed in tmux.\n");
    await until(() => home.exists("ran"), "the agent to start");
    assert.equal(home.read("ran"), `--resume ${id}\n`);
  },
);

realTest(
  "an agent that ends as it starts in a tab is a failure, and one that stays is not",
  ["codex"],
  async (home) => {
    home.write(".bash_profile", `PATH=${home.env.PATH}\n`);
    await home.begin("codex", "code/p", "remember otter17");
    await home.must(["tmux", "new", "-d"]);
    await home.aht("config", "--set", "terminal_app=tmux");
    const start = async () =>
      JSON.parse((await home.run(["start", "code/p", "--agent", "codex", "--window", "--json"])).out);
    assert.equal((await start()).outcome, "done");
    home.write(".bash_profile", "PATH=/usr/bin:/bin\n");
    assert.partialDeepStrictEqual(await start(), {
      outcome: "failed",
      failure: "Codex ended as soon as it started. What it said is in tmux.",
    });
  },
);
