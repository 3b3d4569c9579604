import { basename } from "node:path";
import type { Process, ProcessTable } from "../platform.ts";

/** Paths come as UTF-8, and times in the one form that no region changes. */
const LOCALE = { LC_ALL: "", LC_CTYPE: "en_US.UTF-8", LC_TIME: "C" };

/** What a listing tool prints. Its exit code says little: finding nothing counts as failure. */
function systemOutput(program: string, ...args: string[]): string {
  const command = new Deno.Command(program, { args, env: LOCALE, stdin: "null", stderr: "null" });
  return new TextDecoder().decode(command.outputSync().stdout);
}

/** Processes from `ps -o pid=,ppid=,lstart=,args=` and `lsof -d cwd -Fpn`. ps does not mark where arguments end. */
export function parseProcesses(ps: string, lsof: string): Process[] {
  const folders = new Map([...lsof.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)$/gm)].map(([, pid, cwd]) => [pid, cwd]));
  return [...ps.matchAll(/^ *(\d+) +(\d+) +(\w{3} \w{3} +\d+ [\d:]{8} \d{4}) +(.*)$/gm)].map((match) => {
    const [, pid, parent, started, command] = match, args = command.trim().split(" ");
    const ids = { pid: Number(pid), parent: Number(parent) };
    return { ...ids, name: basename(args[0]), args, cwd: folders.get(pid), startedAt: Date.parse(started) };
  });
}

function select(psFlags: string[], lsofFlags: string[]): Process[] {
  return parseProcesses(
    systemOutput("/bin/ps", "-ww", ...psFlags, "-o", "pid=,ppid=,lstart=,args="),
    systemOutput("/usr/sbin/lsof", "-a", ...lsofFlags, "-d", "cwd", "-Fpn"),
  );
}

export const processes: ProcessTable = {
  all: () => select(["-U", `${Deno.uid()}`], ["-u", `${Deno.uid()}`]),
  get: (pid) => select(["-p", `${pid}`], ["-p", `${pid}`])[0],
  lockHolder: (path) => parseInt(systemOutput("/usr/sbin/lsof", "-t", "--", path)) || undefined,
};
