// Compiles aht into dist/release, with its checksums and SBOM. Deno downloads its runtime for each target.
// Usage: [AHT_RELEASE_URL=ADDRESS] deno task build [--target NAME... | --all]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { discard, makeFolder } from "../src/base/files.ts";
import { VERSION } from "../src/base/version.ts";
import { versionOfExecutable } from "../src/features/setup/origin.ts";
import { releaseFileName } from "../src/features/update/release.ts";
import { type Target, TARGETS, THIS_TARGET } from "../src/platform/targets.ts";
import { buildBundle } from "./build_portable.ts";
import { latestAddress } from "./release/address.ts";
import { writeBill } from "./release/bill.ts";
import { compile } from "./release/compile.ts";
import { RELEASE, runTask, writeSums } from "./release/folder.ts";
import { zipMacApp } from "./release/mac_app.ts";

function wantedTargets(): readonly Target[] {
  const options = { target: { type: "string", multiple: true }, all: { type: "boolean" } } as const;
  const { all, target: names = [Deno.build.target] } = parseArgs({ args: Deno.args, options }).values;
  return all ? TARGETS : names.map((typed) => {
    const target = TARGETS.find(({ name, triple }) => typed === name || typed === triple);
    if (!target) {
      throw new Error(`There is no target ${typed}. There are ${TARGETS.map(({ name }) => name).join(", ")}.`);
    }
    return target;
  });
}

/** A file gets its name in the release only once it is known to be aht. */
async function build(target: Target, lib: string, scratch: string): Promise<void> {
  const name = releaseFileName(VERSION, target), fresh = join(scratch, name), output = join(RELEASE, name);
  await compile(target, lib, fresh);
  if (target === THIS_TARGET && await versionOfExecutable(fresh, Deno.env.toObject()) !== VERSION) {
    throw new Error("What Deno has compiled does not run as aht. Unset DENORT_BIN, or use: deno task build:portable");
  }
  makeFolder(RELEASE);
  Deno.copyFileSync(fresh, output);
  if (target.system === "macos" && THIS_TARGET?.system === "macos") {
    await zipMacApp(fresh, `${output}.app.zip`, scratch);
  }
  discard(fresh);
  console.log(output);
}

await runTask(async (scratch) => {
  const targets = wantedTargets();
  // Given Deno itself as the runtime, `deno compile` succeeds, and only running the result shows that it is not aht.
  if (Deno.env.get("DENORT_BIN") && targets.some((target) => target !== THIS_TARGET)) {
    throw new Error("With DENORT_BIN set, only this system's aht can be built, since no other can be tried out here.");
  }
  if (!latestAddress()) console.log("AHT_RELEASE_URL is not set, so this aht will not know where its updates are.");
  const lib = await buildBundle(join(scratch, "bundle"));
  for (const target of targets) {
    await build(target, lib, scratch);
    await writeBill(RELEASE, scratch);
    writeSums(RELEASE);
  }
});
