import { join } from "node:path";
import { mustRun } from "../../base/programs.ts";
import { builtFile, thisBuild } from "../../base/self.ts";
import type { Environment } from "../../base/typed_path.ts";

/** The app's script in a build. */
export const APP_FILE = "window_app.js";

/** Bundles the app from the checkout. */
export function bundleApp(env: Environment): Promise<string> {
  const app = join(import.meta.dirname!, "app");
  return mustRun([Deno.execPath(), "bundle", "--quiet", "--platform=browser", "--minify", "main.tsx"], {
    env,
    cwd: app,
  });
}

/** The script that the browser runs. */
export function appScript(env: Environment): Promise<string> {
  return thisBuild().kind === "source" ? bundleApp(env) : Deno.readTextFile(builtFile(APP_FILE));
}
