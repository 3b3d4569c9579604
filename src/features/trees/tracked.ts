import { join } from "node:path";
import { checkoutAround, isRepository } from "../../agents/shared/checkouts.ts";
import { attempt } from "../../base/errors.ts";
import { definedVariables } from "../../base/programs.ts";
import type { Environment } from "../../base/typed_path.ts";
import type { Context } from "../../projects/context.ts";
import { CLUTTER, REBUILDABLE } from "../../projects/excludes.ts";
import { upFrom } from "./names.ts";

/** Lists the tracked files below the working folder that may have a built-in name in their path. */
export const LIST_TRACKED = [
  ...["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--"],
  ...[...REBUILDABLE, ...CLUTTER].map((name) => `*${name}*`),
];

/** Inside git's hooks, they name another repository or index. */
export function withoutGitVariables(env: Environment): Record<string, string> {
  return Object.fromEntries(Object.entries(definedVariables(env)).filter(([name]) => !name.startsWith("GIT_")));
}

/**
 * A test for whether git tracks something at or below a built-in name in a folder. The innermost repository around the
 * name is asked, once, so nested repositories and submodules count.
 */
export function trackedIn({ env }: Context, folder: string): (name: string) => boolean {
  const answers = new Map<string, Set<string>>();

  function ask(checkout: string): Set<string> {
    const cwd = join(folder, checkout);
    if (!checkoutAround(cwd)) return new Set();
    const [program, ...args] = LIST_TRACKED;
    const options = { args, cwd, env: withoutGitVariables(env), clearEnv: true };
    const output = attempt(() => new Deno.Command(program, options).outputSync().stdout);
    return new Set(new TextDecoder().decode(output).split("\0").flatMap((name) => [...upFrom(name)]));
  }

  return (name) => {
    const checkout = upFrom(name).find((above) => isRepository(join(folder, above))) ?? "";
    if (checkout === name) return true;
    if (!answers.has(checkout)) answers.set(checkout, ask(checkout));
    return answers.get(checkout)!.has(checkout ? name.slice(checkout.length + 1) : name);
  };
}
