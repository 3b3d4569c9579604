import type { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { filesBelow } from "../../src/base/files.ts";
import { run } from "../../src/base/programs.ts";
import { V8_FLAGS } from "../../src/base/self.ts";
import type { Target } from "../../src/platform/targets.ts";
import { EXECUTABLE_ENTRY } from "../build_portable.ts";

interface CompileOptions {
  env?: Record<string, string>;
  /** What Deno is told to take in. No import leads to workers, assets and the chunks that load on demand. */
  included?: string[];
}

/** Deno stores the files side by side, so only the part around the entry is searched. All of it would take minutes. */
function filesMissingFrom(executable: Buffer, lib: string): string[] {
  const files = new Map(filesBelow(lib).map((name) => [name, readFileSync(join(lib, name))]));
  const size = files.values().reduce((sum, { length }) => sum + length, 0);
  const entryAt = executable.lastIndexOf(files.get(EXECUTABLE_ENTRY)!);
  const around = executable.subarray(Math.max(0, entryAt - size), entryAt + size);
  return [...files].filter(([, content]) => !around.includes(content)).map(([name]) => name);
}

/**
 * Compiles the bundle in the folder `lib` for a target. Throws unless the result holds each of its files: Deno leaves one
 * out with no warning.
 */
export async function compile(
  target: Target,
  lib: string,
  output: string,
  { env = {}, included = ["."] }: CompileOptions = {},
): Promise<void> {
  const flags = ["-A", "--quiet", "--no-config", "--no-lock", "--no-npm", "--no-check", V8_FLAGS.executable];
  const contents = [...included.map((path) => `--include=${path}`), EXECUTABLE_ENTRY];
  const { ok, stderr } = await run(
    [Deno.execPath(), "compile", ...flags, "--target", target.triple, "--output", output, ...contents],
    { env: { ...Deno.env.toObject(), DENO_NO_PACKAGE_JSON: "1", ...env }, cwd: lib },
  );
  if (!ok) {
    throw new Error(
      `${stderr.split("Stack backtrace:")[0].trim()}\n\naht could not be compiled for ${target.name}. That needs ` +
        "Deno's runtime for the target. Where it cannot be downloaded, use: deno task build:portable",
    );
  }
  const missing = filesMissingFrom(readFileSync(output), lib);
  if (missing.length > 0) throw new Error(`The executable for ${target.name} lacks ${missing.join(", ")}.`);
}
