// Checks what is shipped: the workflows, each target's module graph, and tests/install in sandboxes. Linux only.
// Usage: deno task test:install [PART_OF_A_FILE_NAME...]. With a name, only those tests run.
import assert from "node:assert/strict";
import { join } from "node:path";
import { discard, filesBelow, makeFolder } from "../src/base/files.ts";
import { executableName, type Target, TARGETS } from "../src/platform/targets.ts";
import { buildBundle } from "./build_portable.ts";
import { packForNpm } from "./package.ts";
import { compile } from "./release/compile.ts";
import { runTask } from "./release/folder.ts";
import { ROOT, show } from "./support/deno.ts";
import { runSandboxed, testFiles } from "./support/sandboxed_tests.ts";
import { filesFromNpm, fromApt, fromConda, fromNpm, recentNode, SYSTEM_PROGRAMS, TOOLS } from "./support/tools.ts";

async function lintScripts(): Promise<void> {
  const shellcheck = join(await fromConda("shellcheck=0.11.0"), "shellcheck");
  const workflows = filesBelow(join(ROOT, ".github", "workflows"), ".github/workflows/");
  await show(join(await fromConda("actionlint=1.7.12"), "actionlint"), ["-shellcheck", shellcheck, ...workflows]);
  await show(shellcheck, ["tasks/release/install.sh"]);
  console.log(`actionlint on ${workflows.length} workflows, and shellcheck on the install script ... ok`);
}

async function plainDeno({ system, cpu }: Target): Promise<string> {
  const name = { linux: `linux-${cpu}-glibc`, macos: `darwin-${cpu}`, windows: `win32-${cpu}` }[system];
  return join(await filesFromNpm(`@deno/${name}@${Deno.version.deno}`), executableName(system, "deno"));
}

/** Deno itself stands in for its runtime, which is not on npm. What comes out is only Deno, and is deleted at once. */
async function checkGraphs(scratch: string): Promise<void> {
  const lib = await buildBundle(join(scratch, "bundle"));
  const runtimes = await Promise.all(TARGETS.map(plainDeno));
  for (const [i, target] of TARGETS.entries()) {
    const output = join(scratch, executableName(target.system, "only-deno"));
    await compile(target, lib, output, { env: { DENORT_BIN: runtimes[i] } });
    discard(output);
    console.log(`${target.name} holds all ${filesBelow(lib).length} files of the bundle ... ok`);
  }
  const bare = compile(TARGETS[0], lib, join(scratch, "bare"), { env: { DENORT_BIN: runtimes[0] }, included: [] });
  await assert.rejects(bare, /lacks .*_worker\.js.*window_app\.js/);
  console.log("workers and assets that are left out are missed ... ok");
}

async function runInstallTests(scratch: string): Promise<void> {
  await fromApt({ ...SYSTEM_PROGRAMS, curl: "curl" });
  const files = testFiles("tests/install", Deno.args), programs = [await recentNode()];
  for (const agent of ["claude", "codex"]) {
    const { real } = await import(new URL(`../tests/real/agents/${agent}.ts`, import.meta.url).href);
    programs.push(await fromNpm(real.packages));
  }
  // npm needs its registry, which no sandbox reaches. So it installs first, into a folder that they can all read.
  makeFolder(TOOLS);
  const prefix = Deno.makeTempDirSync({ dir: TOOLS, prefix: "npm-global-" });
  try {
    const quietly = ["--silent", "--no-fund", "--no-audit", "--ignore-scripts"];
    await show("npm", ["install", "-g", "--prefix", prefix, ...quietly, await packForNpm(scratch, scratch)], {
      cwd: scratch,
    });
    Deno.env.set("AHT", join(prefix, "bin", "aht"));
    Deno.exitCode = await runSandboxed(files, { programs });
  } finally {
    discard(prefix);
  }
}

await runTask(async (scratch) => {
  if (Deno.args.length === 0) {
    await lintScripts();
    await checkGraphs(scratch);
  }
  await runInstallTests(scratch);
});
