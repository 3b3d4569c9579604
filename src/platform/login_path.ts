// launchd, Finder and systemd start a program with a PATH that lacks the folders where agents are installed.
import { delimiter, join } from "node:path";
import { run } from "../base/programs.ts";
import type { Environment } from "../base/typed_path.ts";

const LAUNCHD_PATH = "/usr/bin:/bin:/usr/sbin:/sbin";
const SHELL_WAIT_MS = 5000;

/** What the user's shell has on its PATH once it has read its start-up files. Nothing if it fails or takes too long. */
async function foldersOfShell(env: Environment): Promise<string[]> {
  if (!env.SHELL) return [];
  // An interactive shell ignores the signal of a timeout, and what it has started may keep its output open.
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), SHELL_WAIT_MS);
  const asked = run([env.SHELL, "-l", "-i", "-c", "/usr/bin/env"], { env, cwd: env.HOME, timeoutMs: SHELL_WAIT_MS });
  const answer = await Promise.race([asked, late.promise]);
  clearTimeout(timer);
  return answer?.stdout.match(/^PATH=.*/gm)?.at(-1)?.slice("PATH=".length).split(delimiter) ?? [];
}

/** The PATH of the user's terminal, for a process that the desktop or a service manager has started. Else undefined. */
export async function loginPath(env: Environment): Promise<string | undefined> {
  const isFromLaunchd = Deno.build.os === "darwin" && env.PATH === LAUNCHD_PATH;
  const isFromLinuxSession = Deno.build.os === "linux" && Boolean(env.INVOCATION_ID || env.XDG_CURRENT_DESKTOP) &&
    (env.TERM ?? "linux") === "linux";
  if (!isFromLaunchd && !isFromLinuxSession) return undefined;
  const usual = [join(env.HOME ?? "/", ".local", "bin"), "/opt/homebrew/bin", "/usr/local/bin"];
  const folders = [...await foldersOfShell(env), ...env.PATH?.split(delimiter) ?? [], ...usual];
  return [...new Set(folders)].filter((folder) => folder.startsWith("/")).join(delimiter);
}
