import assert from "node:assert/strict";
import { dirname } from "node:path";
import { AGENTS } from "../../src/agents/mod.ts";
import { selfCommand } from "../../src/base/self.ts";
import { SCRIPT_SHELL } from "../../src/features/handover/remote/connection.ts";
import { bucket, message, transcript } from "../agents/claude/fake.ts";
import { contents, HERE, installClaude, ODD_NAMES, remoteTest, shape, THERE, writeAll } from "./support.ts";

const KEY = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

remoteTest("a dry run tells what travels and changes nothing on either machine", async ({ home, far }) => {
  home.session("claude", HERE, `use ${KEY}`);
  writeAll(home, HERE, { "a.txt": "12345", ".env": `TOKEN=${KEY}\n`, "node_modules/x/i.js": "x" });
  const before = [home.snapshot(), far.snapshot()], plan = await home.aht("handover", HERE);
  assert.deepEqual(
    [plan.applied, plan.path, plan.files, plan.left_behind, plan.keys, plan.history[0].sessions],
    [false, far.path(HERE), 2, ["node_modules"], { count: 1, files: [".env"], in_history: 1 }, 1],
  );
  const text = await home.shows("handover", HERE);
  assert.match(text, /Keys +1, in the history, \.env[^]*--apply/);
  assert.ok(!text.includes(KEY));
  assert.deepEqual([home.snapshot(), far.snapshot()], before);
});

remoteTest(
  "the last interactive session resumes there with its task, trusted, and is told what stayed",
  async (machines) => {
    const { home, far } = machines, folder = home.path(HERE), id = home.session("claude", HERE, `remember ${KEY}`);
    const read = { type: "tool_use", id: "t", name: "Read", input: { file_path: home.path("notes/plan.md") } };
    home.append(transcript(home, folder, id), message(folder, id, "assistant", [read]));
    home.append(
      transcript(home, folder, "later"),
      message(folder, "later", "user", "a script", { entrypoint: "sdk-cli" }),
    );
    home.append(transcript(home, folder, id), { type: "custom-title", customTitle: "Paper" });
    home.write(`.claude/file-history/${id}/abc@v1`, "before");
    writeAll(home, ".", { [`${HERE}/.venv/x`]: "", ".claude/.credentials.json": KEY });
    home.write(".claude.json", { projects: { [folder]: { hasTrustDialogAccepted: true } } });
    far.write(".claude.json", { userID: "theirs" });
    installClaude(home, "2.1.400");
    await home.aht("config", "--set", "handover_claude_args=--model,opus");

    const result = await home.aht("handover", HERE, "--apply", "--path", THERE, "--task=-fix $(it)\n'now'");
    const [cwd, held, ...args] = machines.started(), prompt = args.pop();
    assert.deepEqual([cwd, held, args], [far.path(THERE), "1", [
      "--name=Paper @ box",
      "--model",
      "opus",
      "--remote-control",
      "--resume",
      id,
      "--",
    ]]);
    assert.match(prompt, /another machine, box.*is now .*src\/q.*\.venv.*notes\/plan\.md.*-fix \$\(it\)\n'now'$/);
    assert.deepEqual(far.json(".claude.json"), {
      userID: "theirs",
      projects: { [cwd]: { hasTrustDialogAccepted: true } },
    });
    assert.equal(far.read("../version").trim(), "2.1.400");
    assert.equal(far.read(`.claude/file-history/${id}/abc@v1`), "before");
    assert.ok(!far.exists(".claude/.credentials.json"));
    assert.match(far.read(`${THERE}/${result.summary}`), /remember \[masked GitHub token\]/);
    assert.equal((await home.aht("projects")).projects[0].away_remote, "box");
    assert.match(await machines.refused("handover", HERE, "--apply"), /has been on box since/);
    assert.match(await machines.refused("handover", home.mkdir(`${HERE}/inner`)), /paper has been on box/);
    assert.match(await machines.refused("remote", "remove", "box"), /Take it back first/);
    assert.match((await home.aht("attach", HERE, "--print")).command.join(" "), /^ssh -t .*tmux attach -t =aht-paper-/);
  },
);

remoteTest("trust is not invented, and a start that fails is tried again by the same command", async (machines) => {
  const { home, far } = machines, command = ["handover", HERE, "--apply"];
  home.session("claude", HERE, "hello");
  far.write("../bin/claude", "#!/bin/sh\nexit 1\n");
  far.write("../screen", "Please log in");
  assert.match((await home.run(command)).err, /started: it needs a login. The message was: “Please log in”/);
  installClaude(far);
  assert.equal((await home.aht(...command)).started, true);
  assert.equal(machines.started()[0], far.path(HERE));
  assert.ok(!far.exists(".claude.json"));
});

remoteTest(
  "odd names, modes and links travel both ways, and the place there is remembered",
  async ({ home, far, takeBack }) => {
    const there = "it's a\n-dir 😀";
    writeAll(home, HERE, Object.fromEntries(ODD_NAMES.map((name) => [name, name])));
    home.mkdir(`${HERE}/empty`);
    Deno.chmodSync(home.path(HERE, "a b"), 0o751);
    Deno.symlinkSync("../no\nwhere", home.path(HERE, "link"));
    await home.aht("handover", HERE, "--apply", "--no-start", "--path", there);
    assert.deepEqual(shape(far, there), shape(home, HERE));
    writeAll(far, `${there}/new`, Object.fromEntries(ODD_NAMES.map((name) => [name, name])));
    Deno.chmodSync(far.path(there, "-rf"), 0o700);
    Deno.symlinkSync("/etc", far.path(there, "new/link"));
    await takeBack();
    assert.deepEqual(shape(home, HERE), shape(far, there));
    const again = await home.aht("handover", HERE);
    assert.deepEqual([again.path, again.send_files, again.blockers], [far.path(there), 0, []]);
  },
);

remoteTest("other work at the path there is never overwritten", async ({ home, far, refused }) => {
  writeAll(home, HERE, { "a.txt": "ours" });
  writeAll(far, HERE, { "a.txt": "theirs" });
  assert.match(await refused("handover", HERE, "--apply", "--no-start"), /already holds other work: a\.txt.*--path/);
  assert.deepEqual(contents(far, HERE), { "a.txt": "theirs" });
  for (
    const [flags, cause] of [
      [["--path", "~"], /home folder/],
      [["--task", "x", "--no-start"], /needs a session/],
      [["--to", "bx"], /Did you mean box/],
      [["--session", "nope"], /not a session of this project/],
      [["--agent", "emacs"], /must be one of/],
      [["--include", home.mkdir(".claude")], /login/],
    ]
  ) {
    const { code, err } = await home.run(["handover", HERE, ...flags]);
    assert.equal(code, 2, err);
    assert.match(err, cause);
  }
});

remoteTest(
  "nothing moves while something runs, on either machine",
  async ({ home, far, send, takeBack, refused, runThere }) => {
    const id = home.session("claude", HERE, "hello"), close = home.open("claude", HERE, id);
    writeAll(home, HERE, { "a.txt": "a" });
    assert.match(
      await refused("handover", HERE, "--apply", "--allow-processes"),
      /Claude Code: a session is open here/,
    );
    close();
    home.addProcess({ name: "bash", args: ["-bash"], cwd: home.path(HERE) });
    const end = home.addProcess({ name: "vite", args: ["vite"], cwd: home.path(HERE, "web") });
    assert.match(await refused("handover", HERE, "--apply"), /folder here: vite \(process \d+\)\. End/);
    assert.ok(!far.exists(HERE));
    await send("--allow-processes");
    end();

    runThere(THERE, "make", "all");
    runThere(far.mkdir(`${THERE}2`), "claude");
    assert.match(
      await refused("reclaim", HERE, "--apply"),
      /^Still running in the folder on box: make \(process \d+\)\. [^\n]*\n$/,
    );
    const pid = runThere(THERE, "claude"), stop = ["reclaim", HERE, "--apply", "--allow-processes", "--stop"];
    assert.match(await refused(...stop.slice(0, -1)), /session is open on box/);
    for (const status of ["busy", "waiting"]) {
      far.write(`.claude/sessions/${pid}.json`, { pid, sessionId: id, status });
      assert.match(await refused(...stop), /Only an idle one is ended/);
    }
    far.write(`.claude/sessions/${pid}.json`, { pid, sessionId: id, status: "idle" });
    assert.equal((await takeBack("--allow-processes", "--stop")).stopped, 1);
    assert.deepEqual([pid - 2, pid - 1, pid].map((pid) => far.exists(`../proc/${pid}`)), [true, true, false]);
  },
);

remoteTest("a session that writes while its history is fetched counts as working", async (machines) => {
  const { home, far, send, takeBack, refused, runThere } = machines, id = home.session("claude", HERE, "one");
  await send();
  far.carryOn("claude", THERE, id, "two");
  runThere(THERE, "claude");
  const rsync = far.read("../bin/rsync");
  far.write("../bin/rsync", rsync.replace("exec", `echo >>'${transcript(far, far.path(THERE), id)}'; exec`));
  assert.match(await refused("reclaim", HERE, "--apply", "--stop"), /working\)\. Only an idle one is ended/);
  assert.match(await refused("reclaim", HERE), /session is open on box/);
  far.write("../bin/rsync", rsync);
  far.write(".claude/sessions/4001.json", { pid: 4001, sessionId: id, status: "idle" });
  await takeBack("--stop");
  assert.deepEqual(home.prompts("claude", HERE), ["one", "two"]);
});

remoteTest("another aht at work blocks nothing, but what a user has started through it does", async (machines) => {
  const { home, far, runThere, refused } = machines, cwd = home.mkdir(HERE);
  home.addProcess({ pid: 900, name: "deno", args: selfCommand(["handover"]), cwd });
  home.addProcess({ pid: 901, parent: 900, name: "rsync", args: ["rsync"], cwd });
  home.addProcess({ pid: 902, parent: 901, name: "ssh", args: ["ssh"], cwd });
  const script = runThere(far.mkdir(HERE), ...SCRIPT_SHELL), find = runThere(HERE, "find", ".");
  far.write(`../proc/${find}/stat`, `${find} (find) S ${script} 0\n`);
  assert.deepEqual((await home.aht("handover", HERE)).blockers, []);

  home.addProcess({ pid: 903, parent: 900, name: "vite", args: ["vite"], cwd });
  runThere(HERE, "find", ".");
  assert.match(await refused("handover", HERE), /here: vite \(process 903\)\. [^]*box: find \(process \d+\)\. /);
});

remoteTest("no login can be included, wherever its agent keeps it", async ({ home, far, send }) => {
  const logins = [
    ".local/share/opencode/auth.json",
    ".local/share/kilo/auth.json",
    ".local/share/crush/crush.json",
    ".cline/data/settings/providers.json",
    ".continue/config.yaml",
    ".hermes/.env",
    ".hermes/profiles/work/.env",
    ".kimi/credentials/kimi-code.json",
    ".gemini/mcp-oauth-tokens/one",
    ".aht/team/0123/key",
    "dotfiles/codex/auth.json",
  ];
  writeAll(home, ".", Object.fromEntries([...logins, ".claude/skills/a/SKILL.md", "dotfiles/c"].map((n) => [n, "{}"])));
  Deno.symlinkSync(home.path("dotfiles/codex"), home.path(".codex"));
  Deno.symlinkSync(home.path("dotfiles/c"), home.path(".claude.json"));
  home.mkdir(HERE);
  for (const path of [...logins, ...logins.map(dirname), ".codex", ".claude.json"]) {
    const { code, err } = await home.run(["handover", HERE, "--include", path]);
    assert.deepEqual([code, /login/.test(err)], [2, true], path);
  }
  await send("--include", ".claude/skills");
  assert.ok(far.exists(".claude/skills/a/SKILL.md"));
});

remoteTest("Crush's folder stays here with its keys, and the handover says so", async ({ home, far, send }) => {
  home.session("crush", HERE, "hello");
  writeAll(home, HERE, { "a.txt": "a", ".crush/crush.json": "key" });
  assert.match(await home.shows("handover", HERE), /Crush.*stay/);
  await send();
  assert.deepEqual(contents(far, THERE), { "a.txt": "a" });
});

remoteTest("a dry run makes no folder there for an agent that imports its sessions", async ({ home, far }) => {
  home.session("opencode", HERE, "hello");
  far.write("../bin/opencode", "#!/bin/sh\n", { mode: 0o755 });
  assert.equal((await home.aht("handover", HERE)).history[0].sessions, 1);
  assert.ok(!far.exists(".aht-handover"));
});

remoteTest("extras travel, are remembered, and return", async ({ home, far, send, takeBack }) => {
  writeAll(home, ".", { [`${HERE}/venv/keep`]: "k", "lib/l.txt": "l", "notes/one.md": "1", "notes/two.md": "2" });
  await send("--include", "lib", "notes/one.md", `${HERE}/venv`);
  assert.deepEqual([contents(far, "notes"), contents(far, THERE)], [{ "one.md": "1" }, { "venv/keep": "k" }]);
  writeAll(far, ".", { "lib/l.txt": "changed", "notes/other.md": "theirs" });
  assert.deepEqual((await takeBack()).updated, [home.path("lib/l.txt")]);
  assert.ok(!home.exists("notes/other.md"));
  writeAll(home, ".", { "notes/one.md": "again" });
  await send();
  assert.equal(far.read("notes/one.md"), "again");
});

for (const { name: agent, remote } of AGENTS) {
  if (!remote || (await remote()).rows) continue;
  remoteTest(
    `${agent}: history goes there and back twice, apart from other projects'`,
    async ({ home, far, send, takeBack }) => {
      const id = home.session(agent, HERE, "one"), sub = home.session(agent, `${HERE}/sub`, "below");
      home.session(agent, `${HERE}-2`, "a neighbour here");
      far.session(agent, "other/q", "another project there");
      far.session(agent, `${THERE}-2`, "a neighbour there");
      // Only the real program can add to an index that is in use. Without one, the stand-in goes by the files.
      const unindexed = () => far.exists(".codex/state_5.sqlite") && far.remove(".codex/state_5.sqlite");
      await send();
      unindexed();
      assert.deepEqual([far.prompts(agent, THERE), far.prompts(agent, `${THERE}/sub`)], [["one"], ["below"]]);
      assert.deepEqual(far.prompts(agent, "other/q"), ["another project there"]);
      const sent = Object.values(far.snapshot()).map((text) => atob(text)).join();
      assert.ok(!sent.includes("a neighbour here") && !sent.includes("/scratch/"));

      far.carryOn(agent, THERE, id, "two");
      const fresh = far.session(agent, THERE, "new there"), { sessions } = await takeBack();
      assert.deepEqual(sessions.filter(({ as }) => as !== "present").map(({ id, as }) => `${as} ${id}`).sort(), [
        `added ${fresh}`,
        `continued ${id}`,
      ]);
      home.carryOn(agent, HERE, id, "three");
      await send();
      far.carryOn(agent, THERE, id, "four");
      far.carryOn(agent, `${THERE}/sub`, sub, "below again");
      await takeBack();
      assert.deepEqual(home.prompts(agent, HERE), ["four", "new there", "one", "three", "two"]);
      assert.deepEqual(home.prompts(agent, `${HERE}/sub`), ["below", "below again"]);
    },
  );
}

remoteTest(
  "memory edited there returns, and edits on both sides are both kept",
  async ({ home, far, send, takeBack }) => {
    home.session("claude", HERE, "hello");
    const [ours, theirs] = [bucket(home, home.path(HERE)), bucket(far, far.path(THERE))].map((path) =>
      `${path}/memory`
    );
    writeAll(home, ours, { "MEMORY.md": "old", "both.md": "old" });
    await send();
    writeAll(far, theirs, { "MEMORY.md": "learned", "both.md": "there", "new.md": "new" });
    writeAll(home, ours, { "both.md": "here" });
    assert.match((await takeBack()).warnings.join(), /both\.md changed on both sides/);
    assert.deepEqual(Object.values(contents(home, ours)).sort(), ["here", "learned", "new", "there"]);
  },
);

remoteTest("an lsof that lists nothing there does not pass for a machine at rest", async ({ home, far }) => {
  home.mkdir(HERE);
  far.remove("../proc");
  for (const name of ["lsof", "ps"]) far.write(`../bin/${name}`, "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  assert.match((await home.run(["handover", HERE, "--apply", "--no-start"])).err, /did not list the running programs/);
});
