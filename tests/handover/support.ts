import { basename, dirname } from "node:path";
import { list } from "../../src/base/files.ts";
import { entryAt } from "../../src/features/handover/files/tree.ts";
import { fakeHome } from "../support/fake_home.ts";
import { installReal } from "../support/real_program.ts";
import { installSsh } from "./stand_in_ssh.ts";

export const HERE = "code/paper", THERE = "src/q";

function script(home, name, body) {
  home.write(`../bin/${name}`, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
}

/** Stands in for Claude Code: notes how it was started, and writes its prompt to the history as the real one does. */
export function installClaude(home, version = "2.1.358", then = "") {
  home.write("../version", version);
  script(
    home,
    "claude",
    `case $1 in
  --version) read -r version <"$HOME/../version"; echo "$version (Claude Code)"; exit;;
  install) echo "$2" >"$HOME/../version"; exit;;
esac
printf '%s\\0' "$PWD" "$DISABLE_AUTOUPDATER" "$@" >>"$HOME/../started"
sleep 0.02; mkdir -p "$HOME/.claude"; echo "$*" >>"$HOME/.claude/history.jsonl"
${then}`,
  );
}

/** A home, and a folder that stands in for the machine `box`. */
export async function twoMachines() {
  const home = fakeHome(), far = fakeHome();
  installSsh(home, dirname(far.scratch));
  installReal(home, "rsync");
  far.mkdir("../proc");
  installClaude(far);
  for (const name of ["rsync", "sh"]) installReal(far, name, Deno.env.get("AHT_TEST_REMOTE_PATH"));
  script(
    far,
    "kill",
    `signal=$1; shift; for pid do [ "$signal" = -0 ] && exec test -d "$PROC/$pid"; rm -r "$PROC/$pid"; done`,
  );
  script(
    far,
    "tmux",
    `case $1 in
  has-session) test -e "$HOME/../window";;
  new-session) shift 8; "$@";;
  capture-pane) cat "$HOME/../screen" 2>/dev/null || true;;
esac`,
  );
  await home.aht("remote", "add", "box", basename(far.scratch));
  let pid = 4000;
  return {
    home,
    far,
    send: (...flags) => home.aht("handover", HERE, "--apply", "--no-start", "--path", THERE, ...flags),
    takeBack: (...flags) => home.aht("reclaim", HERE, "--apply", ...flags),
    /** The folder, the value of DISABLE_AUTOUPDATER, and the arguments that Claude Code was started with there. */
    started: () => far.exists("../started") ? far.read("../started").split("\0").slice(0, -1) : [],
    /** Makes a process show there, and gives its id. */
    runThere(folder, ...args) {
      far.write(`../proc/${++pid}/stat`, `${pid} (${args[0]}) S 1 0\n`);
      far.write(`../proc/${pid}/cmdline`, args.map((arg) => `${arg}\0`).join(""));
      Deno.symlinkSync(far.path(folder), far.path(`../proc/${pid}/cwd`));
      return pid;
    },
    async refused(...args) {
      const { code, out, err } = await home.run([...args, "--json"]), { blockers = [], error = "" } = JSON.parse(out);
      if (code !== 3) throw new Error(`aht ${args.join(" ")} ended with ${code}\n${out}${err}`);
      return [...blockers, error].join("\n");
    },
    async [Symbol.asyncDispose]() {
      for (const one of [home, far]) await one[Symbol.asyncDispose]();
    },
  };
}

/** A test with two machines. Windows cannot hand over, and has no shell for the stand-in. */
export function remoteTest(name, body) {
  Deno.test({ name, ignore: Deno.build.os === "windows" }, async () => {
    await using machines = await twoMachines();
    await body(machines);
  });
}

export function writeAll(home, folder, files) {
  for (const [name, content] of Object.entries(files)) {
    if (content === null) home.remove(`${folder}/${name}`);
    else home.write(`${folder}/${name}`, content);
  }
}

function entriesBelow(root, prefix = "") {
  return list(`${root}/${prefix}`).filter(({ name }) => prefix + name !== ".aht").flatMap(({ name }) => {
    const entry = entryAt(`${root}/${prefix}${name}`);
    const below = entry?.kind === "folder" ? entriesBelow(root, `${prefix}${name}/`) : [];
    return entry ? [[prefix + name, entry], ...below] : [];
  });
}

/** Each file's text and each link's target in a folder, without aht's own. */
export function contents(home, folder) {
  return Object.fromEntries(
    entriesBelow(home.path(folder)).filter(([, { kind }]) => kind !== "folder")
      .map(([name, { kind, sum }]) => [name, kind === "link" ? `-> ${sum}` : home.read(`${folder}/${name}`)]),
  );
}

/** Kinds, modes and checksums of all in a folder. */
export function shape(home, folder) {
  return entriesBelow(home.path(folder)).map(([name, { kind, mode, sum }]) =>
    `${name} ${kind} ${mode.toString(8)} ${sum}`
  ).sort();
}

export const ODD_NAMES = [
  "a b",
  `it's "q"`,
  "two\nlines",
  "😀/论文",
  "-rf",
  "#x",
  "$(touch pwned)",
  "*[a]?",
  "back\\slash",
  "c:d",
];

/** Changes the only project's entry in the registry, as an earlier aht could have left it. */
export function editEntry(home, change) {
  const registry = home.json(".aht/registry.json");
  Object.assign(Object.values(registry.projects)[0], change);
  home.write(".aht/registry.json", registry);
}
