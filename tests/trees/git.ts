import assert from "node:assert/strict";
import { installReal } from "../support/real_program.ts";

/** Gives a home the real git, and returns a way to run it in one of the home's folders. */
export function installGit(home) {
  const git = installReal(home, "git");
  home.write(
    ".gitconfig",
    '[user]\nname = a\nemail = a@example.org\n[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n',
  );
  return (folder, ...args) => {
    const env = { HOME: home.dir, PATH: Deno.env.get("PATH"), GIT_CONFIG_NOSYSTEM: "1" };
    const ran = new Deno.Command(git, { args, cwd: home.mkdir(folder), env, clearEnv: true }).outputSync();
    const [out, err] = [ran.stdout, ran.stderr].map((bytes) => new TextDecoder().decode(bytes));
    assert.ok(ran.success, `git ${args.join(" ")}: ${out}${err}`);
    return out.trim();
  };
}
