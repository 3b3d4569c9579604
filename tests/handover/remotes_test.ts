import assert from "node:assert/strict";
import { attachment } from "../../src/features/handover/session/attach.ts";
import { until } from "../support/home.ts";
import { HERE, remoteTest } from "./support.ts";

const program = (home, name, body) => home.write(`../bin/${name}`, `#!/bin/sh\n${body}\n`, { mode: 0o755 });

remoteTest("machines are added, chosen and removed, and an address is never an option", async ({ home }) => {
  assert.equal((await home.aht("remote", "add", "lab", "me@lab.example")).default, "box");
  assert.equal((await home.run(["remote", "add", "lab", "other.example"])).code, 3);
  assert.equal((await home.aht("remote", "add", "lab", "me@lab.example")).remotes[1].ssh, "me@lab.example");
  assert.equal((await home.aht("remote", "add", "lab", "new.example", "--replace")).remotes[1].ssh, "new.example");
  assert.equal((await home.aht("remote", "default", "lab")).default, "lab");
  assert.deepEqual(
    (await home.aht("remote", "remove", "lab")).remotes.map(({ name, default: chosen }) => [name, chosen]),
    [["box", true]],
  );
  for (
    const words of [["add", "x", "--", "-oProxyCommand=x"], ["add", "x", "h:22"], ["add", "a/b", "h"], ["add"], [
      "remove",
      "no",
    ], ["ad"]]
  ) {
    assert.equal((await home.run(["remote", ...words])).code, 2, `${words}`);
  }
});

remoteTest("discover lists ssh's hosts and Tailscale's peers", async ({ home }) => {
  home.write(".ssh/config", '\uFEFFHost one "two" *.wild !not # three\r\n  HostName x\r\nInclude conf.d/*\r\n');
  home.write(".ssh/conf.d/work", "host=four\n");
  const Peer = {
    a: { DNSName: "five.tail.example.", OS: "linux", Online: true },
    b: { DNSName: "phone.tail.example.", OS: "iOS" },
  };
  program(home, "tailscale", `echo '${JSON.stringify({ Peer })}'`);
  assert.deepEqual((await home.aht("remote", "discover")).machines.map(({ ssh }) => ssh), [
    "one",
    "two",
    "four",
    "five.tail.example",
  ]);
});

remoteTest("check names what is missing, with the fix", async ({ home, far }) => {
  program(home, "rsync", "echo openrsync: protocol version 29; echo rsync version 2.6.9 compatible");
  assert.equal((await home.aht("remote", "check")).ok, true);
  program(far, "rsync", "echo rsync version 2.5.7");
  await home.aht("remote", "add", "gone", "no-such-folder");
  assert.match(
    await home.shows("remote", "check", "all"),
    /✗ +rsync +2\.5\.7.*\n.*rsync[^]*gone is not ready[^]*ssh-copy-id/,
  );
});

remoteTest("attach tries mosh once for each machine, and can open a window", async ({ home, send }) => {
  home.mkdir(HERE);
  await send();
  let trials = 0;
  const via = async (works) => (await attachment(home.context(), home.path(HERE), () => (trials++, works))).via;
  assert.deepEqual([await via(true), trials], ["ssh", 0]);
  program(home, "mosh", "");
  assert.deepEqual([await via(false), await via(true), trials], ["ssh", "ssh", 1]);
  await home.run(["remote", "check"]);
  assert.deepEqual([await via(true), await via(false), trials], ["mosh", "mosh", 2]);

  program(home, "mosh", 'echo mosh "$@" >"$HOME/opened"');
  program(home, "xterm", 'shift; PATH=$PATH:/usr/bin:/bin exec "$@"');
  program(home, "open", 'shift 2; PATH=$PATH:/usr/bin:/bin exec "$@"');
  assert.equal((await home.run(["attach", HERE, "--window"], { env: { DISPLAY: ":9" } })).code, 0);
  await until(() => home.exists("opened") && home.read("opened").includes("mosh --"), "the window");
});

remoteTest("--status-file ends with the result", async ({ home, send }) => {
  home.mkdir(HERE);
  await send("--status-file", "status.json");
  assert.deepEqual([home.json("status.json").state, home.json("status.json").result.applied], ["done", true]);
});
