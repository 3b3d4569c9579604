import assert from "node:assert/strict";
import { list } from "../../src/base/files.ts";
import { lockFile } from "../../src/base/locks.ts";
import { VERSION } from "../../src/base/version.ts";
import { managerOf } from "../../src/features/setup/origin.ts";
import { tellWatcher, watcherReport } from "../../src/features/setup/watcher_control.ts";
import { update } from "../../src/features/update/update.ts";
import { replaceExecutable } from "../../src/platform/executables.ts";
import { Home, until } from "../support/home.ts";
import { startWatcher } from "../support/watcher.ts";
import { NEXT, NEXT_FILE, NOT_AHT, serveRelease, standIn } from "./support.ts";

const posix = (name, fn) => Deno.test({ name, ignore: Deno.build.os === "windows" }, fn);
const namesIn = (home, folder) => list(home.path(folder)).map(({ name }) => name);

function installed(home, path = "my tools/aht") {
  home.write(path, standIn(VERSION), { mode: 0o750 });
  return { kind: "compiled", main: home.path(path) };
}

posix("an update swaps the executable behind its link, and the watcher then runs the new one", async () => {
  await using home = new Home();
  await using release = serveRelease();
  home.env.AHT_NO_BACKUP = "1";
  Deno.symlinkSync(installed(home).main, home.path("aht"));
  home.write("my tools/.aht.update/aht", "left by an interrupted update");
  await using watcher = await startWatcher(home);
  const context = home.context(), build = { kind: "compiled", main: home.path("aht") };
  try {
    assert.deepEqual(await update(context, { build, from: `${release.origin}/moved/` }), {
      status: "updated",
      version: VERSION,
      latest: NEXT,
      advice: null,
      watcher: "restarted",
    });
    assert.equal((await watcher.status).code, 0);
    assert.notEqual((await until(() => watcherReport(context), "the new watcher")).pid, watcher.pid);
    assert.equal(home.read("calls"), `${NEXT} version\n${NEXT} watch\n`);
    assert.equal(home.read("my tools/aht"), standIn(NEXT));
    assert.equal(Deno.statSync(home.path("aht")).mode & 0o777, 0o750);
    assert.deepEqual(namesIn(home, "my tools"), ["aht"]);
  } finally {
    await tellWatcher(context, "stop");
  }
});

posix("a download that is wrong in any way changes nothing", async () => {
  await using home = new Home();
  const build = installed(home);
  for (
    const [fault, message] of [
      [{ listed: "something else" }, /does not have the checksum/],
      [{ cutAt: 40 }, /The download of .* (broke off|failed)/],
      ...NOT_AHT.map((program) => [{ program }, /does not run as aht 99/]),
      [{ program: standIn("98.0.0") }, /does not run as aht 99/],
      [{ folder: "absent" }, /answered 404/],
      [{ folder: "empty" }, /lists no aht for/],
      [{ folder: "insecure" }, /not https/],
    ]
  ) {
    await using release = Object.assign(serveRelease(), fault);
    await assert.rejects(
      update(home.context(), { build, from: `${release.origin}/${fault.folder ?? "latest"}` }),
      message,
    );
    assert.equal(home.read("my tools/aht"), standIn(VERSION));
    assert.deepEqual(namesIn(home, "my tools"), ["aht"]);
  }
  assert.equal(home.read("calls"), "98.0.0 version\n", "nothing with a wrong checksum was started");
});

Deno.test("nothing is downloaded for a check, an older release, a second update or a package manager's aht", async () => {
  await using home = new Home();
  await using release = serveRelease();
  const from = release.address, tryWith = (build) => update(home.context(), { build, from });
  assert.match(await home.shows("update", "--check", "--from", from), /^aht 99\.0\.0 is out, and this is \d/);
  await assert.rejects(tryWith(installed(home, "brew/Cellar/aht/1.0.0/bin/aht")), /is out.*brew upgrade aht/);
  await assert.rejects(
    tryWith({ kind: "portable", main: home.path("lib/node_modules/agent-history-tether/lib/main.js") }),
    ({ message, exit }) => exit === 3 && message.endsWith(`${from}/aht-99.0.0.tgz`),
  );
  await assert.rejects(tryWith({ kind: "portable", main: home.path(".aht/program/lib/main.js") }), /git pull/);
  {
    using _lock = lockFile(home.path(".aht/run/update.lock"));
    await assert.rejects(tryWith(installed(home)), /under way/);
  }
  for (release.version of [VERSION, "0.10.0"]) {
    assert.equal((await home.aht("update", "--from", from)).status, "current");
  }
  assert.ok(!release.requests.some((path) => path.endsWith(NEXT_FILE)));
});

Deno.test("no address is made up, and none is taken that is not a secure folder", async () => {
  await using home = new Home();
  await using release = serveRelease();
  await assert.rejects(update(home.context(), { build: installed(home) }), /built without a release address/);
  for (const from of ["", "latest", release.address.replace("http", "ftp"), `${release.address}?a=1`]) {
    await assert.rejects(update(home.context(), { from }), ({ exit }) => exit === 2);
  }
  assert.deepEqual(release.requests, []);
});

Deno.test("a package manager is known by where it puts the program", () => {
  const managers = {
    "/x/homebrew/Cellar/aht/1.0.0/bin/aht": "Homebrew",
    "/x/scoop/apps/aht/current/aht.exe": "Scoop",
    "/x/Microsoft/WinGet/Packages/aht.aht_Source/aht.exe": "winget",
    "/x/aht.app/Contents/MacOS/aht": "app",
    "/x/.aht/program/aht": undefined,
    "/x/Cellar/wine/aht": undefined,
  };
  for (const [main, manager] of Object.entries(managers)) assert.equal(managerOf({ kind: "compiled", main }), manager);
});

Deno.test("the swap for Windows puts the old executable back if the new one cannot take its place", async () => {
  await using home = new Home();
  const swap = () => replaceExecutable({ name: "windows" }, home.path("aht.exe"), home.path("new.exe"));
  home.write("aht.exe", "old");
  assert.throws(swap, Deno.errors.NotFound);
  assert.equal(home.read("aht.exe"), "old");
  home.write("new.exe", "new");
  home.write("aht.exe.old", "older");
  swap();
  assert.deepEqual([home.read("aht.exe"), namesIn(home, ".")], ["new", ["aht.exe"]]);
});

posix("the plan of an update names the release, and is refused for a build that aht does not replace", async () => {
  await using home = new Home();
  await using release = serveRelease();
  const from = ["--from", `${release.origin}/moved/`];
  const { code, out } = await home.run(["update", ...from, "--dry-run", "--json"]);
  const { outcome, latest, advice } = JSON.parse(out);
  assert.deepEqual([code, outcome, latest], [3, "refused", NEXT]);
  assert.match(advice, /built from a clone/);
  assert.equal((await home.aht("update", ...from, "--check")).status, "available");
  assert.ok(!home.exists(".aht/operations"));
});
