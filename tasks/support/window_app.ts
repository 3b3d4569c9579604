import { join } from "node:path";
import { makeFolder } from "../../src/base/files.ts";
import { APP_FILE, bundleApp } from "../../src/frontends/window/bundle.ts";

/** Writes the window's script into a folder, and gives its path. */
export async function buildWindowApp(folder: string): Promise<string> {
  const path = join(folder, APP_FILE);
  makeFolder(folder);
  Deno.writeTextFileSync(path, await bundleApp(Deno.env.toObject()));
  return path;
}
