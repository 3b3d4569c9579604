import { basename, delimiter, join } from "node:path";
import { attempt, Failure, messageOf } from "./errors.ts";
import { failedWith } from "./program_failures.ts";
import type { Environment } from "./typed_path.ts";

export interface RunOptions {
  /** The program's whole environment. */
  env: Environment;
  cwd?: string;
  timeoutMs?: number;
  /** Ends the program early. */
  signal?: AbortSignal;
}

export interface Ran {
  ok: boolean;
  /** Absent when it could not start. */
  code?: number;
  stdout: string;
  stderr: string;
}

/** The environment without unset variables, as a child process takes it. */
export function definedVariables(env: Environment): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/**
 * Where a program is on the PATH of an environment. Not the `which` package: loading it would add a whole Deno start-up
 * to `aht status`, and on Windows it prefers a program in the current folder, which is often a project's.
 */
export function findProgram(name: string, env: Environment): string | undefined {
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
  const endings = env.PATHEXT?.toLowerCase().split(";") ?? [""];
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))).find(isExecutable);
}

export function isExecutable(path: string): boolean {
  const info = attempt(() => Deno.statSync(path));
  if (!info?.isFile) return false;
  const user = Deno.uid();
  // Windows has no user ids, and goes by the file's ending.
  if (user === null) return true;
  const bits = user === 0 ? 0o111 : user === info.uid ? 0o100 : 0o011;
  return (info.mode! & bits) !== 0;
}

/** Runs a program to its end, with no shell and no input. One that cannot start counts as failed. */
export async function run(
  [program, ...args]: readonly string[],
  { env, cwd, timeoutMs, signal }: RunOptions,
): Promise<Ran> {
  const stop = new AbortController();
  const timer = timeoutMs === undefined ? undefined : setTimeout(() => stop.abort(), timeoutMs);
  try {
    const ended = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
    const options = { args, cwd, env: definedVariables(env), clearEnv: true, signal: ended };
    const { success, code, stdout, stderr } = await new Deno.Command(program, { ...options, stdin: "null" }).output();
    return { ok: success, code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  } catch (error) {
    return { ok: false, stdout: "", stderr: messageOf(error) };
  } finally {
    clearTimeout(timer);
  }
}

/** The output of a program. Unless it succeeds, throws a Failure that begins with `failed`. */
export async function mustRun(
  command: readonly string[],
  options: RunOptions,
  failed = `${basename(command[0])} failed`,
): Promise<string> {
  const { ok, stdout, stderr } = await run(command, options);
  if (!ok) throw new Failure(failedWith(failed, stderr || stdout));
  return stdout;
}

/** A list of all processes. Throws Failure unless aht's own is among them: open sessions would pass for closed. */
export function wholeListing<T extends { pid: number }>(tool: string, processes: T[]): T[] {
  if (processes.some(({ pid }) => pid === Deno.pid)) return processes;
  throw new Failure(`${tool} did not list the running programs, so aht cannot tell which sessions are open.`);
}
