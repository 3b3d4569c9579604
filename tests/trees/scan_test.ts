import assert from "node:assert/strict";
import { Exclusions } from "../../src/features/trees/exclusions.ts";
import { leftOutNotes } from "../../src/features/trees/left_out.ts";
import { scan } from "../../src/features/trees/scan.ts";
import { posixTest } from "../undo/support.ts";
import { fakeHome } from "../support/fake_home.ts";
import { installGit } from "./git.ts";

async function scanned(home, options = {}, folder = "p") {
  const { entries, leftOut } = await scan(home.context(), home.path(folder), { excludes: [], ...options });
  return {
    files: entries.filter(({ kind }) => kind === "file").map(({ name }) => name),
    notes: leftOutNotes(leftOut),
  };
}

Deno.test("patterns have gitignore's syntax, and those for one name keep their meaning", async () => {
  const cases = [
    ["private/", ["private/", "a/private/"], ["private"]],
    ["data/raw", ["data/raw/", "data/raw"], ["a/data/raw/", "raw/"]],
    ["/top", ["top"], ["a/top"]],
    ["**/out/*.o", ["a/b/out/x.o"], ["a/x.o"]],
    ["*.log", ["a/x.log", ".log", "two\nlines.log"], ["x.LOG", ".git/gc.log"]],
    ["*.{mp4,mov}", ["a/x.mov"], ["a/x.txt"]],
    ["@(out|dist)", ["a/dist/"], ["a/distant/"]],
    ["#*#", ["a/#draft#"], ["a/draft"]],
    ["Icon\r", ["a/Icon\r"], ["a/Icon"]],
    ["logs", ["logs/"], [".git/logs/"]],
    [".git/lfs/", [".git/lfs/"], [".git/logs/"]],
    ["...", ["..."], ["a"]],
  ];
  for (const [pattern, excluded, included] of cases) {
    const exclusions = await Exclusions.of({ excludes: [pattern], withGit: true });
    const covers = (name) => exclusions.covers(name.replace(/\/$/, ""), name.endsWith("/"));
    assert.deepEqual([...excluded, ...included].filter(covers), excluded, pattern);
  }
});

posixTest("a built-in name never excludes what git tracks, in nested repositories and submodules too", async () => {
  await using home = fakeHome();
  const git = installGit(home);
  const tracked = ["nested/venv/a.py", "pkg/venv/create.py", "sub/node_modules/m.js", "x/.DS_Store"];
  home.write("library/node_modules/m.js", "1");
  for (const name of ["nested/venv/a.py", "pkg/venv/create.py", "x/.DS_Store"]) home.write(`p/${name}`, "1");
  for (const [folder, ...names] of [["library", "."], ["p/nested", "."], ["p", "pkg", "x"]]) {
    git(folder, "init");
    git(folder, "add", ...names);
    git(folder, "commit", "-m", "one");
  }
  git("p", "submodule", "add", home.path("library"), "sub");
  for (const name of ["venv/a", "nested/.venv/a", "pkg/venv/__pycache__/a", ".DS_Store"]) home.write(`p/${name}`, "1");

  assert.deepEqual(await scanned(home), {
    files: [".gitmodules", ...tracked],
    notes: ["Left out (usually rebuilt, and not tracked by git): venv, nested/.venv, pkg/venv/__pycache__."],
  });
  assert.deepEqual((await scanned(home, {}, "p/pkg")).files, ["venv/create.py"]);
  const { files, notes } = await scanned(home, { excludes: ["pkg/", "!/venv"] });
  assert.deepEqual(files.filter((name) => name.includes("venv")), ["nested/venv/a.py", "venv/a"]);
  assert.equal(notes[0], "Left out (excluded by your patterns): pkg.");
});

posixTest("an undo brings back a tracked venv, and spares one that git has tracked only since", async () => {
  await using home = fakeHome();
  const git = installGit(home);
  for (const name of ["pkg/venv/create.py", "venv/bin/python"]) home.write(`p/${name}`, "1");
  git("p", "init");
  git("p", "add", "pkg");
  await home.aht("checkpoint", home.path("p"));
  git("p", "rm", "-rf", "pkg");
  git("p", "add", "venv");
  await home.aht("undo", home.path("p"), "--apply");
  assert.deepEqual([home.read("p/pkg/venv/create.py"), home.read("p/venv/bin/python")], ["1", "1"]);
});

Deno.test({ name: "a pipe and a name that is not UTF-8 are named", ignore: Deno.build.os !== "linux" }, async () => {
  await using home = fakeHome();
  const args = ["-c", `mkfifo pipe; echo 1 >"$(printf 'caf\\351')"; ln -s "$(printf '\\351')" link`];
  new Deno.Command("sh", { args, cwd: home.mkdir("p") }).outputSync();
  assert.deepEqual((await scanned(home)).notes, [
    "Left out (a socket, pipe or device): pipe.",
    "Left out (the name is not UTF-8): caf\ufffd.",
    "Left out (cannot be read): link.",
  ]);
});
