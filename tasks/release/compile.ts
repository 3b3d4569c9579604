import { readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { run } from "../../src/base/programs.ts";
import { V8_FLAGS } from "../../src/base/self.ts";
import type { Target } from "../../src/platform/targets.ts";
import { ROOT, workerFiles } from "../support/deno.ts";
import { buildWindowApp } from "../support/window_app.ts";
import { writeStamp } from "./address.ts";
import { entries, graphOf } from "./graph.ts";

export interface Contents {
  /** What no import leads to, so that Deno must be told of it. */
  included: string[];
  /** Every file that the executable must hold. */
  expected: string[];
}

/** Makes the files that go into an executable besides the source. */
export async function prepareContents(scratch: string): Promise<Contents> {
  const made = [await buildWindowApp(), writeStamp(join(ROOT, "dist"))].map((path) => relative(ROOT, path));
  const { files } = await graphOf(entries(), scratch);
  const assets = files.filter((file) => !file.endsWith(".ts"));
  return { included: [...workerFiles(), ...made], expected: [...entries(), ...assets, ...made] };
}

/** Compiles for a target. Throws unless the result holds each expected file: Deno leaves one out with no warning. */
export async function compile(
  target: Target,
  { included, expected }: Contents,
  output: string,
  env: Record<string, string> = {},
): Promise<void> {
  const flags = [
    "-A",
    "--quiet",
    V8_FLAGS.usual,
    "--exclude-unused-npm",
    ...included.map((file) => `--include=${file}`),
  ];
  const { ok, stderr } = await run(
    [Deno.execPath(), "compile", ...flags, "--target", target.triple, "--output", output, "src/main.ts"],
    { env: { ...Deno.env.toObject(), ...env }, cwd: ROOT },
  );
  if (!ok) {
    throw new Error(
      `${stderr.split("Stack backtrace:")[0].trim()}\n\naht could not be compiled for ${target.name}. That needs ` +
        "Deno's runtime for the target. Where it cannot be downloaded, use: deno task build:portable",
    );
  }
  const bytes = readFileSync(output);
  const missing = expected.filter((file) => !bytes.includes(readFileSync(resolve(ROOT, file))));
  if (missing.length > 0) throw new Error(`The executable for ${target.name} lacks ${missing.join(", ")}.`);
}
