// Writes an npm tarball to dist/release, for people who have only Node.js. Needs npm.
import { join } from "node:path";
import { makeFolder } from "../src/base/files.ts";
import { findProgram, mustRun } from "../src/base/programs.ts";
import { BUNDLE_FLAGS, V8_FLAGS } from "../src/base/self.ts";
import { VERSION } from "../src/base/version.ts";
import { tarballName } from "../src/features/update/release.ts";
import { buildPortable } from "./build_portable.ts";
import { NOTICES_FILE, noticesOf, shippedLibraries } from "./release/bill.ts";
import { DESCRIPTION, RELEASE, runTask, writeSums } from "./release/folder.ts";
import { ROOT } from "./support/deno.ts";

/** Packs into a folder, and gives the path of the tarball. */
export async function packForNpm(folder: string, scratch: string): Promise<string> {
  const env = Deno.env.toObject(), npm = findProgram("npm", env), cwd = join(scratch, "package");
  if (!npm) throw new Error("npm is needed to make the tarball, and is not on the PATH.");
  await buildPortable(cwd, { forOthers: true });
  for (const name of ["LICENSE", "README.md"]) Deno.copyFileSync(join(ROOT, name), join(cwd, name));
  Deno.copyFileSync(join(ROOT, "tasks", "release", "npm_bin.cjs"), join(cwd, "aht.cjs"));
  Deno.writeTextFileSync(join(cwd, NOTICES_FILE), noticesOf(await shippedLibraries(scratch)));
  const manifest = {
    name: "agent-history-tether",
    version: VERSION,
    description: DESCRIPTION,
    license: "MIT",
    type: "module",
    bin: { aht: "aht.cjs" },
    engines: { node: ">=18" },
    dependencies: { deno: Deno.version.deno },
    aht: { denoFlags: BUNDLE_FLAGS, v8Flags: V8_FLAGS },
  };
  Deno.writeTextFileSync(join(cwd, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);

  const packed = (await mustRun([npm, "pack", "--silent"], { env, cwd })).trim();
  const tarball = join(folder, tarballName(VERSION));
  makeFolder(folder);
  Deno.copyFileSync(join(cwd, packed), tarball);
  return tarball;
}

if (import.meta.main) {
  await runTask(async (scratch) => {
    console.log(await packForNpm(RELEASE, scratch));
    writeSums(RELEASE);
  });
}
