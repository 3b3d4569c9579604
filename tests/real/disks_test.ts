import assert from "node:assert/strict";
import { realTest } from "./support/real_home.ts";

// In the sandbox, /dev/shm is a file system of its own.
realTest("claude: carries on after moves to another disk and back, by aht mv and by mv", ["claude"], async (home) => {
  const other = `${Deno.makeTempDirSync({ dir: "/dev/shm" })}/paper`;
  await home.begin("claude", "code/paper", "remember otter17");
  home.write("code/paper/run.sh", "true", { mode: 0o755 });
  Deno.symlinkSync("run.sh", home.path("code/paper/link"));
  await home.aht("mv", "code/paper", other);
  assert.notEqual(Deno.statSync(other).dev, Deno.statSync(home.dir).dev);
  assert.deepEqual([[...Deno.readDirSync(home.path("code"))], Deno.readLinkSync(`${other}/link`)], [[], "run.sh"]);
  assert.equal(Deno.statSync(`${other}/run.sh`).mode & 0o777, 0o755);
  assert.match(await home.carryOn("claude", other), /otter17/);

  await home.must(["mv", other, "code/thesis"]);
  await home.aht("reconcile", "--apply");
  assert.match(await home.carryOn("claude", "code/thesis"), /otter17/);
});

realTest(
  "a move to another disk is refused under an open file, and loses no save of a program that works inside",
  [],
  async (home) => {
    const other = `${Deno.makeTempDirSync({ dir: "/dev/shm" })}/paper`;
    for (let i = 0; i < 2000; i++) home.write(`code/paper/data/${i}`, `${i}`);
    {
      using _log = Deno.openSync(home.path("code/paper/log"), { write: true, create: true });
      const { code, err } = await home.run(["mv", "code/paper", other]);
      assert.deepEqual([code, /paper\/log open for writing/.test(err)], [3, true]);
    }
    // It saves until its folder is gone, and then tells how often it could.
    const script = "n=0; while echo $n > save-$n; do n=$((n+1)); sleep 0.005; done; echo $n";
    const saving = home.exec(["/bin/sh", "-c", script], { cwd: "code/paper", timeoutMs: 60_000 });
    await home.aht("mv", "code/paper", other);
    const saves = Number((await saving).out);
    assert.ok(saves > 0);
    for (let n = 0; n < saves; n++) assert.equal(home.read(`${other}/save-${n}`), `${n}\n`);
  },
);
