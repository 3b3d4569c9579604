import assert from "node:assert/strict";
import { message, transcript } from "../agents/claude/fake.ts";
import { contents, HERE, installClaude, remoteTest, shape, THERE, writeAll } from "./support.ts";

const NAMES = ["there", "here", "both.txt", "same", "gone", "gone-here", "gone-vs-edit", "edit-vs-gone", "dir/gone"];

async function diverge({ home, far, send }) {
  writeAll(home, HERE, Object.fromEntries(NAMES.map((name) => [name, "base"])));
  await send();
  const { mtime } = Deno.statSync(far.path(THERE, "there"));
  writeAll(far, THERE, {
    there: "BASE",
    "both.txt": "T",
    same: "S",
    gone: null,
    "gone-vs-edit": "T",
    "edit-vs-gone": null,
    dir: null,
    new: "T",
  });
  // Neither its size nor its time tells.
  Deno.utimeSync(far.path(THERE, "there"), mtime, mtime);
  writeAll(home, HERE, {
    here: "H",
    "both.txt": "H",
    same: "S",
    "gone-here": null,
    "gone-vs-edit": null,
    "edit-vs-gone": "H",
  });
}

async function toldAtStart(home, folder) {
  const input = JSON.stringify({ hook_event_name: "SessionStart", cwd: home.path(folder), source: "resume" });
  const { out } = await home.run(["hook"], { input, env: { AHT_NO_BACKUP: "1" } });
  if (!out) return undefined;
  const { systemMessage, hookSpecificOutput: { additionalContext } } = JSON.parse(out);
  assert.ok(systemMessage.includes(additionalContext.split("\n")[0]), "the agent hears what the user does");
  return systemMessage;
}

const MERGED = { there: "BASE", here: "H", same: "S", new: "T" };
const undated = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name.replace(/ \d{4}-\d\d-\d\d/, ""), text]));
const keptIn = (home, { set_aside }) =>
  set_aside.map(({ path, keptAt }) => `${path.split("/").at(-1)}=${home.read(keptAt)}`).sort();

remoteTest("files merge three ways by content, and what goes is set aside", async (machines) => {
  const { home, takeBack } = machines;
  await diverge(machines);
  const before = home.snapshot(), plan = await home.aht("reclaim", HERE);
  assert.deepEqual(home.snapshot(), before);
  assert.deepEqual([plan.updated, plan.new, plan.deleted], [["there"], ["new"], ["dir/gone", "gone"]]);
  assert.match(await toldAtStart(home, home.mkdir(`${HERE}/sub`)), /has been on box since/);
  home.remove(`${HERE}/sub`);

  const result = await takeBack();
  assert.deepEqual(undated(contents(home, HERE)), {
    ...MERGED,
    "both.txt": "H",
    "both (from box).txt": "T",
    "gone-vs-edit": "T",
    "edit-vs-gone": "H",
  });
  assert.ok(!home.exists(`${HERE}/dir`));
  assert.deepEqual(keptIn(home, result), ["gone=base", "gone=base", "there=base"]);
  assert.match(
    await toldAtStart(home, HERE),
    /came back from box.*1 file changed, 1 new and 2 deleted[^]*both\.txt/,
  );
  assert.equal(await toldAtStart(home, HERE), undefined);
  await machines.send();
  assert.deepEqual(shape(machines.far, THERE), shape(home, HERE));
});

for (
  const [side, files, kept] of [
    ["here", { "both.txt": "H", "edit-vs-gone": "H" }, ["both.txt=T", "gone-vs-edit=T"]],
    ["there", { "both.txt": "T", "gone-vs-edit": "T" }, ["both.txt=H", "edit-vs-gone=H"]],
  ]
) {
  remoteTest(`--prefer ${side} settles conflicts, and the other version is set aside`, async (machines) => {
    await diverge(machines);
    const result = await machines.takeBack("--prefer", side);
    assert.deepEqual(contents(machines.home, HERE), { ...MERGED, ...files });
    assert.deepEqual(keptIn(machines.home, result).filter((entry) => !entry.endsWith("base")), kept);
  });
}

remoteTest("versions that are not preferred are all set aside, also those of one name", async (machines) => {
  const { home, far } = machines;
  writeAll(home, ".", { [`${HERE}/README`]: "base", "lib/README": "base" });
  await machines.send("--include", "lib");
  writeAll(home, ".", { [`${HERE}/README`]: "H", "lib/README": "H" });
  writeAll(far, ".", { [`${THERE}/README`]: "project", "lib/README": "extra" });
  assert.deepEqual(keptIn(home, await machines.takeBack("--prefer", "here")), ["README=extra", "README=project"]);
});

remoteTest("an included path that is gone here is named, since its work is not fetched", async (machines) => {
  writeAll(machines.home, ".", { [`${HERE}/a`]: "a", "lib/l": "base" });
  await machines.send("--include", "lib");
  machines.home.remove("lib");
  assert.match((await machines.takeBack()).warnings.join(), /lib is gone here.*stays on box/);
});

remoteTest(
  "files, folders and links can trade places, and nothing is written through a link",
  async ({ home, far, send, takeBack }) => {
    writeAll(home, HERE, { "to-link/f": "base", "to-folder": "base", "busy/f": "base", "linked-here/f": "base" });
    writeAll(home, "outside", { f: "private" });
    Deno.symlinkSync(home.path("outside"), home.path(HERE, "link"));
    await send();
    writeAll(far, THERE, { "to-link": null, "to-folder": null, busy: null, link: null });
    writeAll(far, THERE, {
      "to-folder/f": "T",
      busy: "T",
      "link/f": "T",
      "linked-here/f": "T",
      ".aht/.project-id": "stolen",
    });
    Deno.symlinkSync(home.path("outside"), far.path(THERE, "to-link"));
    writeAll(home, HERE, { "busy/f": "H", "linked-here": null });
    Deno.symlinkSync(home.path("outside"), home.path(HERE, "linked-here"));
    const marker = home.read(`${HERE}/.aht/.project-id`), link = `-> ${home.path("outside")}`;
    await takeBack();
    assert.deepEqual(undated(contents(home, HERE)), {
      "to-link": link,
      "to-folder/f": "T",
      "busy/f": "H",
      "busy (from box)": "T",
      "link/f": "T",
      "linked-here": link,
      "linked-here (from box)/f": "T",
    });
    assert.deepEqual([contents(home, "outside"), home.read(`${HERE}/.aht/.project-id`)], [{ f: "private" }, marker]);
  },
);

remoteTest("a listing that names something outside the project is refused whole", async ({ home, far, send }) => {
  writeAll(home, HERE, { a: "a" });
  await send();
  const before = home.snapshot();
  for (const listing of ["81a4 1 1 t|../evil//", "81a4 1 1 t|/etc/evil//", "41ed 1 1 t|./a/evil//"]) {
    far.write("../bin/find", `#!/bin/sh\necho '${listing}'\n`, { mode: 0o755 });
    const { code, err } = await home.run(["reclaim", HERE, "--apply"]);
    assert.deepEqual([code, /box listed/.test(err)], [1, true], err);
  }
  assert.deepEqual(home.snapshot(), before);
});

remoteTest("a copy that is gone there deletes nothing here", async ({ home, far, send, takeBack, refused }) => {
  writeAll(home, HERE, { a: "a" });
  await send();
  far.remove(THERE);
  assert.match(await refused("reclaim", HERE, "--apply"), /gone or empty.*--release/);
  await takeBack("--release");
  await send();
  assert.deepEqual([contents(home, HERE), contents(far, THERE)], [{ a: "a" }, { a: "a" }]);
});

remoteTest(
  "a diverged session returns under a fresh id, and no session reaches into another project",
  async (machines) => {
    const { home, far, send, takeBack } = machines;
    const id = home.session("claude", HERE, "one"), foreign = home.session("claude", "code/other", "private");
    const planner = home.session("claude", HERE, "plan");
    home.write(".claude/plans/other-plan.md", "private");
    await send("--session", id.slice(0, 8));
    home.carryOn("claude", HERE, id, "here");
    far.carryOn("claude", THERE, id, "there");
    const folder = far.path(THERE), copied = home.records(transcript(home, home.path("code/other"), foreign));
    far.append(transcript(far, folder, foreign), ...copied, message(folder, foreign, "user", "planted"));
    Deno.utimeSync(transcript(far, folder, id), 1, 1);
    far.append(
      transcript(far, folder, planner),
      message(folder, planner, "user", "claims a plan", { slug: "other-plan" }),
    );
    Deno.utimeSync(transcript(far, folder, planner), 1, 1);
    far.write(".claude/plans/other-plan.md", "planted");
    const result = await takeBack(), diverged = result.sessions.find(({ was }) => was === id);
    assert.deepEqual([diverged.as, result.handed_over], ["diverged", diverged.id]);
    assert.notEqual(result.session, result.handed_over);
    assert.equal((await home.aht("resume-here", HERE, "--handed-over")).session, diverged.id);
    assert.deepEqual(home.sessions("claude", HERE).map(({ prompts }) => `${prompts}`).sort(), [
      "one,here",
      "one,there",
      "plan,claims a plan",
      "private,planted",
    ]);
    assert.deepEqual([home.prompts("claude", "code/other"), home.read(".claude/plans/other-plan.md")], [
      ["private"],
      "private",
    ]);
  },
);

remoteTest(
  "history that a newer agent wrote is refused, unless that is waived",
  async ({ home, far, send, takeBack, refused }) => {
    const id = home.session("claude", HERE, "one"), folder = far.path(THERE);
    installClaude(home, "2.1.358");
    await send();
    far.append(transcript(far, folder, id), message(folder, id, "user", "two", { version: "2.1.1000" }));
    assert.match(await refused("reclaim", HERE, "--apply"), /2\.1\.1000 wrote.*has 2\.1\.358.*--ignore-version/);
    await takeBack("--ignore-version");
    assert.deepEqual(home.prompts("claude", HERE), ["one", "two"]);
  },
);

remoteTest(
  "history that cannot be read stays there, and is not overwritten",
  async ({ home, far, send, takeBack, refused }) => {
    const id = home.session("gemini", HERE, "one");
    await send();
    const name = Object.keys(far.snapshot()).find((name) => name.includes("/chats/"));
    far.write(name, `damaged ${far.read(name)}`);
    assert.match((await takeBack()).warnings.join(), /Left on box: Gemini CLI: .*could not be read/);
    home.carryOn("gemini", HERE, id, "two");
    assert.match(await refused("handover", HERE, "--apply", "--no-start"), /history was continued on box/);
  },
);

remoteTest("a project that moved while it was away comes back to its new place", async ({ home, far, send }) => {
  const id = home.session("claude", HERE, "one");
  writeAll(home, HERE, { a: "a" });
  await send();
  await home.aht("mv", HERE, "code/thesis");
  far.carryOn("claude", THERE, id, "two");
  writeAll(far, THERE, { a: "b" });
  await home.aht("reclaim", "code/thesis", "--apply");
  assert.deepEqual([home.prompts("claude", "code/thesis"), contents(home, "code/thesis")], [["one", "two"], {
    a: "b",
  }]);
});

remoteTest("after a cut at any point, the same command finishes the job", async ({ home, far, started }) => {
  const id = home.session("claude", HERE, "one");
  writeAll(home, HERE, { a: "a", "d/b": "b", c: "c" });
  const despiteCuts = async (...command) => {
    for (let cut = 0;; cut++) {
      far.write("../cut", `${cut}`);
      const { code, out, err } = await home.run(command);
      if (code === 0) return assert.ok(cut > 8);
      assert.match(err, /was cut/, out);
      // What a cut run sent must not pass for work done there, also when the file has changed since.
      if (command[0] === "handover" && started().length === 0) writeAll(home, HERE, { a: `a${cut}` });
    }
  };
  await despiteCuts("handover", HERE, "--apply", "--path", THERE, "--task", "go");
  assert.deepEqual(shape(far, THERE), shape(home, HERE));
  assert.equal(started().filter((word) => word === "--resume").length, 1);
  far.carryOn("claude", THERE, id, "two");
  writeAll(far, THERE, { a: "A", "d/b": null, e: "e" });
  await despiteCuts("reclaim", HERE, "--apply");
  assert.deepEqual([contents(home, HERE), home.prompts("claude", HERE)], [{ a: "A", c: "c", e: "e" }, ["one", "two"]]);
});
