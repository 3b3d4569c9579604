import { definedVariables, type RunOptions } from "../base/programs.ts";
import { startWithHiddenConsole } from "./windows/detached.ts";

/** Starts a program that outlives this one, and holds none of its streams open. Throws if it cannot start. */
export function startDetached(command: readonly string[], { env, cwd }: RunOptions): void {
  if (Deno.build.os === "windows") return startWithHiddenConsole(command, { env, cwd });
  const [program, ...args] = command;
  const options = { args, cwd, env: definedVariables(env), clearEnv: true, detached: true };
  new Deno.Command(program, { ...options, stdin: "null", stdout: "null", stderr: "null" }).spawn().unref();
}
