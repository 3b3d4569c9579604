// Where a build of aht came from, and whether a file is one at all.
import { dirname, join } from "node:path";
import { discard } from "../../base/files.ts";
import { parseObject } from "../../base/json.ts";
import { run } from "../../base/programs.ts";
import type { Build } from "../../base/self.ts";
import { type Environment, realPath } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";

/** Who replaces a build's files, when aht must not. */
export type Manager = "npm" | "Homebrew" | "Scoop" | "winget" | "Nix" | "system" | "app";

const MANAGED: readonly [Manager, RegExp][] = [
  ["npm", /\/node_modules\//],
  ["Homebrew", /\/(Cellar|Caskroom)\/aht\//],
  ["Scoop", /\/apps\/aht\/[^/]+\/aht\.exe$/i],
  ["winget", /\/WinGet\/(Packages|Links)\//i],
  ["Nix", /^\/nix\/store\//],
  ["system", /^\/(usr\/(s?bin|lib\w*|share)|snap)\//],
  ["app", /\.app\/Contents\/MacOS\//],
];

export function managerOf({ kind, main }: Build): Manager | undefined {
  const path = realPath(main).replaceAll("\\", "/");
  return kind === "source" ? undefined : MANAGED.find(([, pattern]) => pattern.test(path))?.[0];
}

/** Whether a command is the link or the shim that a package manager has made for this build. */
export function isManagersCommand({ platform }: Context, build: Build, command: string): boolean {
  const manager = managerOf(build);
  const holds = (folder: string, path: string) => platform.spelling.contains(realPath(folder), realPath(path));
  if (manager === "Scoop") return holds(join(dirname(command), "..", "apps"), build.main);
  return manager === "npm" &&
    (holds(join(build.main, "..", ".."), command) || holds(join(dirname(command), "node_modules"), build.main));
}

/** An executable that was started where it was downloaded. Hooks that named it there would soon fail. */
export function isInPassing({ home, platform }: Context, { kind, main }: Build): boolean {
  const folders = [join(home, "Downloads"), join(home, "Desktop"), ...platform.temporaryFolders];
  return kind === "compiled" &&
    (main.includes("/AppTranslocation/") || folders.some((folder) => platform.spelling.contains(folder, main)));
}

/** The version that an executable reports, if it answers as aht does. Deno alone does not. */
export async function versionOfExecutable(path: string, env: Environment): Promise<string | undefined> {
  // Deno would run a file called `version` in the working folder.
  const cwd = Deno.makeTempDirSync({ prefix: "aht-probe-" });
  const { ok, stdout } = await run([path, "version", "--json"], { env, cwd, timeoutMs: 60_000 });
  discard(cwd);
  const answer = ok ? parseObject(stdout) : undefined;
  return typeof answer?.version === "string" && typeof answer.deno === "string" ? answer.version : undefined;
}
