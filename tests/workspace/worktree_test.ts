import assert from "node:assert/strict";
import { posix, program } from "../live/support.ts";
import { fakeHome } from "../support/fake_home.ts";
import { installGit } from "../trees/git.ts";

posix("a branch may be named like a folder, and a worktree whose folder is gone is named", async () => {
  await using home = fakeHome();
  const place = home.mkdir("code/paper-docs");
  for (const name of [".git", "docs"]) home.mkdir(`code/paper/${name}`);
  program(home, "claude", "");
  program(
    home,
    "git",
    `case $1 in check-ref-format) echo "$3" ;; worktree) printf 'worktree %s\\nbranch refs/heads/docs\\n' '${place}' ;; esac`,
  );
  const start = () => home.run(["start", ".", "--worktree", "docs", "--agent=claude", "--json"], { cwd: "code/paper" });
  assert.equal(JSON.parse((await start()).out).folder, place);
  const run = (...words) => home.run(["start", ...words, "--agent=claude", "--json"], { cwd: "code/paper" });
  for (const words of [["--worktree=docs"], ["--worktree=docs", "."]]) {
    assert.equal(JSON.parse((await run(...words)).out).folder, place);
  }
  assert.match(JSON.parse((await run("--worktree=")).out).error, /--worktree= needs a value: BRANCH/);
  assert.match(JSON.parse((await run(".", "other", "--worktree=docs")).out).error, /other is one word too many/);
  assert.match((await home.run(["start", "--help"])).out, /--worktree\[=BRANCH\] /);
  assert.match((await home.run(["completions", "fish"])).out, /-l worktree -d /);
  home.remove(place);
  assert.match(JSON.parse((await start()).out).error, /paper-docs, which is gone.*git worktree prune/);
  assert.ok(!home.exists(place));
});

posix("the branch that the repository itself has checked out gets no worktree, and that is an error", async () => {
  await using home = fakeHome();
  const git = installGit(home);
  git("code/paper", "init");
  git("code/paper", "commit", "--allow-empty", "-m", "one");
  program(home, "claude", "");
  const { code, err } = await home.run(["start", "code/paper", "--worktree=main", "--agent=claude"]);
  assert.deepEqual([code, /main is checked out in .* itself/.test(err)], [2, true]);
});

posix("when git fails, aht says whether the worktree was made", async () => {
  await using home = fakeHome();
  const git = installGit(home);
  git("code/paper", "init");
  git("code/paper", "commit", "--allow-empty", "-m", "one");
  program(home, "claude", "");
  const errorFor = async (branch) =>
    (await home.run(["start", "code/paper", `--worktree=${branch}`, "--agent=claude"])).err;
  assert.match(await errorFor("main/sub"), /could not make the worktree: that name clashes with another branch's/);
  home.write("code/paper/.git/hooks/post-checkout", "#!/bin/sh\necho no licence; exit 2\n", { mode: 0o755 });
  assert.match(await errorFor("fix"), /has made the worktree .*paper-fix on the branch fix.*no licence/);
  assert.ok(home.exists("code/paper-fix/.git"));
});

posix("a worktree is planned without being made, and an agent that no terminal took is left to the user", async () => {
  await using home = fakeHome();
  const git = installGit(home);
  git("code/paper", "init");
  git("code/paper", "commit", "--allow-empty", "-m", "one");
  program(home, "claude", "");
  const words = ["start", "code/paper", "--worktree=docs", "--agent=claude", "--window"];
  const plan = await home.aht(...words, "--dry-run");
  assert.deepEqual([plan.outcome, plan.worktree.created, home.exists("code/paper-docs")], ["planned", true, false]);

  git("code/paper", "branch", "docs");
  assert.equal((await home.run([...words, "--plan-id", plan.plan_id])).code, 3);
  assert.ok(!home.exists("code/paper-docs"));

  const { plan_id } = await home.aht(...words, "--dry-run");
  const made = await home.aht(...words, "--plan-id", plan_id);
  assert.deepEqual([made.outcome, made.opened, home.exists("code/paper-docs")], ["left to you", false, true]);
  assert.match(home.read(`.aht/operations/${made.operation}.json`), /git worktree remove/);
  assert.match(await home.shows("start", "code/paper", "--agent=claude"), /&& claude\n\nNo terminal[^]*left to you/);
});
