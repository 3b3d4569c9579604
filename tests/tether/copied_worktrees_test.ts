import assert from "node:assert/strict";
import { fakeHome } from "../support/fake_home.ts";
import { installGit } from "../trees/git.ts";
import { posixTest } from "../undo/support.ts";

for (const [worktree, copied, inCopy] of [["code/wt", "code/wt", "code/c"], ["code/p/wt", "code/p", "code/c/wt"]]) {
  posixTest(`a commit in the copy of ${copied} leaves the worktree ${worktree} as it is`, async () => {
    await using home = fakeHome();
    const git = installGit(home);
    home.write("code/p/a", "1");
    git("code/p", "init");
    git("code/p", "add", "a");
    git("code/p", "commit", "-m", "one");
    git("code/p", "worktree", "add", "-b", "side", home.path(worktree));
    await home.aht("cp", copied, "code/c");
    home.write(`${inCopy}/a`, "2");
    git(inCopy, "commit", "-am", "two");
    assert.deepEqual([git(worktree, "status", "-s"), git(worktree, "log", "--format=%s")], ["", "one"]);
    assert.equal(git(inCopy, "log", "--format=%s"), "two\none");
    assert.ok(git(inCopy, "worktree", "list").includes(home.path(inCopy)));
  });
}
