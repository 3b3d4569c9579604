import { join } from "node:path";
import { makeFolder } from "../../src/base/files.ts";
import { APP_FILE, bundleApp } from "../../src/frontends/window/bundle.ts";
import { ROOT } from "./deno.ts";

/** Writes the window's script into a folder, and gives its path. A compiled aht must include the default one. */
export async function buildWindowApp(folder = join(ROOT, "dist")): Promise<string> {
  const path = join(folder, APP_FILE);
  makeFolder(folder);
  Deno.writeTextFileSync(path, await bundleApp(Deno.env.toObject()));
  return path;
}
