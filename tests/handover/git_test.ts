import assert from "node:assert/strict";
import { installGit } from "../trees/git.ts";
import { contents, HERE, remoteTest, THERE, writeAll } from "./support.ts";

/** Real git on one machine. */
function repository(home, folder) {
  const run = installGit(home);
  const git = (...args) => run(folder, ...args);
  const lines = (...args) => git(...args).split("\n").filter(Boolean);
  return Object.assign(git, {
    at: (name) => repository(home, `${folder}/${name}`),
    write: (files) => writeAll(home, folder, files),
    commit(name, text = name) {
      writeAll(home, folder, { [name]: text });
      git("add", name);
      git("commit", "-m", `${name} ${text}`);
      return git("rev-parse", "HEAD");
    },
    stash(text) {
      writeAll(home, folder, { one: text });
      git("stash", "push", "-m", text);
    },
    stashes: () => lines("stash", "list", "--format=%s").map((line) => line.replace(/.*: /, "")),
    /** All that must never get less. */
    holdings: () => ({
      refs: lines("for-each-ref", "--format=%(refname)"),
      commits: lines("rev-list", "--all", ...lines("stash", "list", "--format=%H")),
      stashes: lines("stash", "list", "--format=%H"),
      objects: lines("cat-file", "--batch-all-objects", "--batch-check=%(objectname)"),
    }),
    assertHolds(before) {
      git("fsck", "--no-dangling");
      for (const [what, now] of Object.entries(git.holdings())) {
        assert.deepEqual(before[what].filter((one) => !now.includes(one)), [], what);
      }
    },
  });
}

/** Git 2.45 brought reftables. With `GIT_DEFAULT_REF_FORMAT=reftable`, the repository of each of these tests has one. */
const REF_FORMAT = Deno.env.get("GIT_DEFAULT_REF_FORMAT");

function gitTest(name, body) {
  remoteTest(name, async (machines) => {
    const here = repository(machines.home, HERE);
    here("init", ...REF_FORMAT ? [`--ref-format=${REF_FORMAT}`] : []);
    here.commit("one");
    here.commit("two");
    here("checkout", "-b", "unpushed");
    here.commit("three");
    here("checkout", "main");
    here("tag", "v1");
    here.stash("first");
    const there = repository(machines.far, THERE);
    await machines.send();
    await body({ ...machines, here, there });
  });
}

const MISHAPS = {
  "started afresh": (git) => {
    git.write({ ".git": null });
    git("init");
    git("add", "one", "two");
    git("commit", "-m", "fresh");
  },
  "started afresh with no commit": (git) => {
    git.write({ ".git": null });
    git("init");
  },
  "removed": (git) => git.write({ ".git": null }),
  "turned into a file": (git) => git("init", "--separate-git-dir", "../elsewhere.git"),
  "stripped of a branch, a tag and a stash, and collected": (git) => {
    git("branch", "-D", "unpushed");
    git("tag", "-d", "v1");
    git("stash", "drop");
    git("reflog", "expire", "--expire=now", "--all");
    git("gc", "--prune=now");
  },
  "rewritten": (git) => {
    git("tag", "-f", "v1", "HEAD~");
    git("branch", "-f", "unpushed", "HEAD~");
    git("commit", "--amend", "-m", "reworded");
  },
  "cloned again, shallow": (git) => {
    const top = git("rev-parse", "--show-toplevel");
    git("clone", "--depth=1", `file://${top}`, `${top}-again`);
    git.write({ ".git": null });
    Deno.renameSync(`${top}-again/.git`, `${top}/.git`);
  },
};

for (const [what, happen] of Object.entries(MISHAPS)) {
  gitTest(`a reclaim loses nothing of a repository that was ${what} there`, async ({ here, there, takeBack, send }) => {
    happen(there);
    const before = here.holdings();
    await takeBack();
    here.assertHolds(before);
    assert.equal(here("status", "--porcelain"), "");
    await send();
    assert.deepEqual([there("rev-parse", "HEAD"), there("status", "--porcelain")], [here("rev-parse", "HEAD"), ""]);
  });

  gitTest(`a handover loses nothing there of a repository that was ${what} here`, async (machines) => {
    const { home, here, there, takeBack, send } = machines;
    await takeBack();
    happen(here);
    const before = there.holdings();
    await send();
    there.assertHolds(before);
    const result = await takeBack();
    const [{ id, files }] = (await home.aht("operations")).operations;
    assert.deepEqual([result.git, id, files], [false, result.operation, undefined]);
  });
}

gitTest("commits, branches and stashes go back and forth, across collections", async (machines) => {
  const { here, there, takeBack, send } = machines;
  there("checkout", "-b", "topic");
  const theirs = there.commit("four");
  there.stash("second");
  there("gc");
  here.stash("third");
  assert.equal((await takeBack()).git, true);
  const state = (git) => [git("branch", "--show-current"), git("rev-parse", "HEAD"), git("status", "--porcelain")];
  assert.deepEqual(state(here), ["topic", theirs, ""]);
  assert.deepEqual(here.stashes(), ["second", "third", "first"]);
  if (REF_FORMAT !== "reftable") assert.match(here("reflog"), /commit: four/);
  const ours = here.commit("five");
  here("gc");
  await send();
  assert.deepEqual(state(there), ["topic", ours, ""]);
  assert.deepEqual(there.stashes().sort(), ["first", "second", "third"]);
  there("fsck");
});

gitTest("a branch that was rewritten there follows, and one that moved on both sides stays", async (machines) => {
  const { here, there, takeBack } = machines;
  const old = here("rev-parse", "unpushed");
  const [ours, theirs] = [here.commit("ours"), there.commit("theirs")];
  there("branch", "-f", "unpushed", theirs);
  assert.match((await takeBack()).warnings.join(), /main moved on both sides.*main-from-box.*unpushed-before-box/);
  const refs = ["main", "main-from-box", "unpushed", "unpushed-before-box"];
  assert.deepEqual(refs.map((ref) => here("rev-parse", ref)), [ours, theirs, theirs, old]);
});

gitTest(
  "a commit there stops a mirror, and a look or a collection does not",
  async ({ home, here, there, ...rest }) => {
    await rest.takeBack();
    there("status");
    there("gc");
    here.commit("four");
    await rest.send();
    await rest.takeBack();
    there("commit", "--allow-empty", "-m", "only there");
    assert.match(await rest.refused("handover", HERE, "--apply", "--no-start"), /Work was done.*: \.git\./);
    await home.aht("reclaim", HERE, "--from", "box", "--apply");
    assert.equal(here("log", "-1", "--format=%s"), "only there");
  },
);

for (const prefer of [[], ["--prefer", "there"]]) {
  remoteTest(`nested and bare repositories outlive their folders there ${prefer.join(" ")}`, async (machines) => {
    const { home, far, send, takeBack } = machines;
    const nested = ["gone", "replaced"].map((name) => repository(home, `${HERE}/${name}`));
    for (const git of nested) {
      git("init");
      git.commit("one");
    }
    nested[0]("clone", "--bare", ".", "../bare");
    nested.push(repository(home, `${HERE}/bare`));
    await send();
    writeAll(far, THERE, { gone: null, replaced: null, bare: null });
    writeAll(far, THERE, { replaced: "a file" });
    const { warnings } = await takeBack(...prefer);
    for (const git of nested) assert.equal(git("log", "--format=%s"), "one one");
    assert.match(warnings.join(), /gone\/\.git is not a repository on box now/);
    assert.ok(Object.values(contents(home, HERE)).includes("a file"));
  });
}

remoteTest("two clean clones of one commit do not block a handover", async ({ home, far, send, takeBack, refused }) => {
  const origin = repository(home, "origin");
  origin("init");
  origin.commit("one");
  const [here, there] = [repository(home, HERE), repository(far, THERE)];
  here("clone", home.path("origin"), ".");
  there("clone", `file://${home.path("origin")}`, ".");
  there("branch", "mine");
  const [url, before] = [there("remote", "get-url", "origin"), there.holdings()];
  there("commit", "--allow-empty", "-m", "other work");
  assert.match(await refused("handover", HERE, "--apply", "--no-start", "--path", THERE), /other work: \.git/);
  there("reset", "--hard", "HEAD~");
  for (const name of ["two", "three"]) {
    await send();
    const commit = there.commit(name);
    await takeBack();
    assert.deepEqual([here("rev-parse", "HEAD"), here("status", "--porcelain")], [commit, ""]);
  }
  there.assertHolds(before);
  assert.deepEqual([there, here].map((git) => git("remote", "get-url", "origin")), [url, home.path("origin")]);
});

gitTest("a rollback takes a reclaim back, and the work can be fetched again", async (machines) => {
  const { home, here, there, takeBack, refused } = machines;
  const state = () => [here("for-each-ref"), here("status", "--porcelain"), home.exists(`${HERE}/nested`)];
  const before = state();
  there("rm", "two");
  const commit = there.commit("one", "changed");
  there.at("nested")("init");
  there.at("nested").commit("inner");
  const { operation } = await takeBack();
  assert.equal((await home.aht("rollback", "--apply")).operation.id, operation);
  assert.deepEqual(state(), before);
  assert.match(await refused("handover", HERE, "--apply", "--no-start"), /Work was done/);
  await takeBack("--from", "box");
  assert.deepEqual([here("rev-parse", "HEAD"), home.read(`${HERE}/one`)], [commit, "changed"]);
});

gitTest("a rollback leaves a repository alone that has been used since", async ({ home, here, there, takeBack }) => {
  there.commit("four");
  await takeBack();
  const commit = here.commit("five");
  here("gc");
  assert.match((await home.aht("rollback", "--apply")).notes.join(), /left alone: \.git\./);
  assert.equal(here("rev-parse", "HEAD"), commit);
  here("fsck");
});

gitTest("repositories with different hash functions are kept apart", async ({ here, there, takeBack, send }) => {
  there.write({ ".git": null });
  there("init", "--object-format=sha256");
  there.commit("one");
  const before = [here.holdings(), there.holdings()];
  assert.match((await takeBack()).warnings.join(), /another hash function/);
  await send();
  assert.deepEqual([here.holdings(), there.holdings()], before);
});

gitTest("a submodule follows, a hook is named, and each side keeps its own config", async (machines) => {
  const { home, here, there, takeBack, send } = machines;
  await takeBack();
  const library = repository(home, "library");
  library("init");
  library.commit("one");
  here("submodule", "add", home.path("library"), "sub");
  here.at("sub")("checkout", "--detach");
  here("commit", "-m", "submodule");
  await send();
  const commit = there.at("sub").commit("two");
  there("commit", "-am", "newer");
  there.write({ ".git/hooks/pre-push": "" });
  here("config", "a.side", "here");
  there("config", "a.side", "there");
  assert.deepEqual((await takeBack()).warnings, [
    ".git/config changed on both sides. Each keeps its own.",
    ".git/hooks/pre-push comes from box, and git will run it here.",
  ]);
  assert.deepEqual([here.at("sub")("rev-parse", "HEAD"), here("status", "--porcelain")], [commit, ""]);
  await send();
  assert.deepEqual([here("config", "a.side"), there("config", "a.side")], ["here", "there"]);
});

gitTest("a record of version 1.1.0, which has no stash entries, doubles none", async (machines) => {
  const { home, here, there, takeBack, send } = machines;
  await takeBack("--release");
  const file = `.aht/handover/${home.read(`${HERE}/.aht/.project-id`).trim()}/on-box.json`;
  const record = home.json(file);
  const folder = record.folders[record.path];
  const stash = here("rev-parse", "stash");
  delete folder.reclaims;
  delete folder.refs[".git"][`stash ${stash}`];
  folder.refs[".git"]["refs/stash"] = stash;
  home.write(file, record);
  await send();
  assert.deepEqual(there.stashes(), ["first"]);
});

gitTest("what has been staged on one machine is not replaced from the other", async (machines) => {
  const { here, there, takeBack, refused } = machines;
  const theirs = there.commit("four");
  here.write({ two: "staged" });
  here("add", "two");
  here.write({ two: "edited since" });
  assert.match((await takeBack()).warnings.join(), /staged here, so the checkout here stays/);
  assert.deepEqual([here("show", ":two"), here("rev-parse", "main-from-box")], ["staged", theirs]);

  there.write({ one: "staged there" });
  there("add", "one");
  there.write({ one: "one" });
  assert.match(await refused("handover", HERE, "--apply", "--no-start"), /Work was done .*\.git/);
});

gitTest("what was staged before the handover does not hold the checkout", async ({ here, there, takeBack, send }) => {
  await takeBack();
  here.write({ two: "staged" });
  here("add", "two");
  await send();
  here("update-index", "--index-version=4");
  there("commit", "-m", "from the index");
  await takeBack();
  assert.deepEqual([here("rev-parse", "HEAD"), here("status", "-s")], [there("rev-parse", "HEAD"), ""]);
});

gitTest("remotes and ignored names outlive settings that were replaced there", async (machines) => {
  const { home, here, there, takeBack, send } = machines;
  await takeBack();
  here("remote", "add", "upstream", "../upstream");
  here.write({ ".git/info/exclude": "secret\n" });
  await send();
  there("remote", "remove", "upstream");
  there.write({ ".git/info/exclude": "# none\n" });
  assert.match((await takeBack()).warnings.join(), /config on box lacks lines of the one here/);
  assert.deepEqual([here("remote"), home.read(`${HERE}/.git/info/exclude`)], ["upstream", "secret\n"]);
});

gitTest("a branch that was amended and collected there follows", async ({ here, there, takeBack }) => {
  const before = here("rev-parse", "main");
  here("tag", "-d", "v1");
  there("stash", "clear");
  there("tag", "-d", "v1");
  there("branch", "-D", "unpushed");
  there("commit", "--amend", "-m", "reworded");
  there("reflog", "expire", "--expire=now", "--all");
  there("gc", "--prune=now");
  assert.doesNotMatch((await takeBack()).warnings.join(), /afresh/);
  assert.deepEqual([here("rev-parse", "main"), here("rev-parse", "main-before-box")], [
    there("rev-parse", "main"),
    before,
  ]);
});

gitTest("a branch is not moved under a worktree here", async ({ here, there, takeBack }) => {
  here("worktree", "add", "../linked", "unpushed");
  there("checkout", "unpushed");
  const theirs = there.commit("four");
  there("checkout", "main");
  await takeBack();
  assert.deepEqual([here.at("../linked")("status", "-s"), here("rev-parse", "unpushed-from-box")], ["", theirs]);
});

gitTest("a worktree that was made inside the project there works here", async (machines) => {
  const { home, here, there, takeBack, send } = machines;
  there("worktree", "add", "-b", "side", "trees/side");
  await takeBack();
  assert.equal(here.at("trees/side")("rev-parse", "--absolute-git-dir"), home.path(`${HERE}/.git/worktrees/side`));
  assert.ok(here("worktree", "list").includes(home.path(`${HERE}/trees/side`)));
  await send();
  const theirs = there.at("trees/side").commit("four");
  await takeBack();
  assert.deepEqual([here("rev-parse", "side"), here.at("trees/side")("status", "-s")], [theirs, ""]);
});
