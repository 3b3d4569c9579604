import assert from "node:assert/strict";
import { findProgram } from "../../src/base/programs.ts";

const GIT = findProgram("git", Deno.env.toObject());

/** Gives a home the real git, and returns a way to run it in one of the home's folders. */
export function installGit(home) {
  assert.ok(GIT, "These tests need git.");
  home.mkdir("../bin");
  Deno.symlinkSync(GIT, home.path("../bin/git"));
  home.write(
    ".gitconfig",
    '[user]\nname = a\nemail = a@example.org\n[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n',
  );
  return (folder, ...args) => {
    const env = { HOME: home.dir, PATH: Deno.env.get("PATH"), GIT_CONFIG_NOSYSTEM: "1" };
    const ran = new Deno.Command(GIT, { args, cwd: home.mkdir(folder), env, clearEnv: true }).outputSync();
    const [out, err] = [ran.stdout, ran.stderr].map((bytes) => new TextDecoder().decode(bytes));
    assert.ok(ran.success, `git ${args.join(" ")}: ${out}${err}`);
    return out.trim();
  };
}
