import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { stat } from "../../src/base/files.ts";
import { fakeHome } from "../support/fake_home.ts";
import { PROGRAM, until } from "../support/home.ts";

Deno.test({
  name: "a portable build keeps working when its source is gone, and the watcher hands over after an upgrade",
  ignore: !stat(join(dirname(PROGRAM), "lib")),
}, async () => {
  await using home = fakeHome();
  Object.assign(home.env, { PATH: `${home.path(".local/bin")}:/usr/bin:/bin`, AHT_NO_BACKUP: "1" });
  const aht = async (...args) => JSON.parse((await home.exec([home.path(".local/bin/aht"), ...args, "--json"])).out);
  const copyBuild = (to) => home.exec(["cp", "-R", dirname(PROGRAM), to]);
  home.write("code/a/file", "work");
  home.session("claude", "code/a", "otter17");
  home.write(".aht/config.json", { move_policy: "apply" });
  await copyBuild("clone");
  assert.equal((await home.exec([home.path("clone/aht"), "install", "--src", "clone"])).code, 0);
  try {
    home.remove("clone");
    await aht("adopt", "--apply");
    const { pid } = (await aht("status")).watcher;

    await copyBuild("next");
    home.remove(".aht/program");
    await home.rename("next", ".aht/program");
    await until(async () => {
      const { watcher } = await aht("status");
      return watcher.ready && watcher.pid !== pid;
    }, "the new watcher");
    await home.rename("code/a", "code/b");
    await until(() => home.exists(".aht/lineage.jsonl"), "the relink");
    assert.deepEqual(home.prompts("claude", "code/b"), ["otter17"]);
    assert.ok((await aht("doctor")).ok);
  } finally {
    await aht("uninstall");
  }
  assert.ok(!home.exists(".aht/program") && !home.exists(".local"));
});
