import { join, resolve } from "node:path";
import { discard, list } from "../../src/base/files.ts";
import { run } from "../../src/base/programs.ts";
import { buildPortable } from "../build_portable.ts";
import { deno, ROOT } from "./deno.ts";
import { sandboxed } from "./sandbox.ts";

/** The test files of a folder, or those with one of these parts in their name. Throws if there are none. */
export function testFiles(folder: string, wanted: readonly string[]): string[] {
  const files = list(join(ROOT, folder)).map(({ name }) => `${folder}/${name}`)
    .filter((file) => file.endsWith("_test.ts") && (wanted.length === 0 || wanted.some((part) => file.includes(part))));
  if (files.length === 0) throw new Error(`No test file matches ${wanted.join(" ")}.`);
  return files.sort();
}

/** Runs each file in a sandbox of its own against a build of aht, with more folders on the PATH. Gives the exit code. */
export async function runSandboxed(
  files: readonly string[],
  { programs = [], filter, withDoubles }: { programs?: readonly string[]; filter?: string; withDoubles?: boolean },
): Promise<number> {
  await deno("install", "--quiet");
  const work = Deno.makeTempDirSync({ prefix: "aht-sandboxes-" }), waiting = [...files];
  const env = {
    AHT: resolve(Deno.env.get("AHT") ?? await buildPortable(join(work, "portable"), { withDoubles })),
    ...withDoubles && !Deno.env.get("AHT") && { AHT_TEST_HAS_DOUBLES: "1" },
    PATH: [...programs, "/usr/bin", "/bin", "/usr/sbin"].join(":"),
  };
  const test = [Deno.execPath(), "test", "-A", "--no-check", "--cached-only", ...filter ? ["--filter", filter] : []];

  const retried = new Set<string>();
  let passed = 0, failed = 0;
  async function runFiles(): Promise<void> {
    for (let file; (file = waiting.shift());) {
      const scratch = Deno.makeTempDirSync({ dir: work });
      const { ok, stdout, stderr } = await run(await sandboxed([...test, file], scratch, env), {
        env: Deno.env.toObject(),
        timeoutMs: 900_000,
      });
      const [, good = 0, bad = 0] = /(\d+) passed.*?\| (\d+) failed/.exec(stdout) ?? [];
      // These tests drive other makers' screens, which now and then drop a key. A fault of aht's fails both times.
      const again = !ok && !retried.has(file);
      if (again) {
        waiting.push(file);
        retried.add(file);
      } else {
        passed += Number(good);
        failed += Number(bad) || Number(!ok);
      }
      console.log(
        ok
          ? stdout.split("\n").filter((line) => line.includes(" ... ")).join("\n")
          : `${stdout}${stderr}\nIts files are in ${scratch}`,
      );
      if (ok) discard(scratch);
    }
  }
  // One more than the cores: the tests spend much of their time waiting for a terminal.
  await Promise.all(Array.from({ length: navigator.hardwareConcurrency + 1 }, runFiles));
  if (retried.size > 0) {
    console.log(`Failed at first, as shown above, and run a second time: ${[...retried].join(", ")}`);
  }
  console.log(`${passed} passed, ${failed} failed`);
  if (failed === 0) discard(work);
  return failed === 0 && passed > 0 ? 0 : 1;
}
