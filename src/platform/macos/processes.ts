import { basename } from "node:path";
import { wholeListing } from "../../base/programs.ts";
import type { Process, ProcessTable, SystemOutput, Writer } from "../platform.ts";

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

/** The regular files that are open for writing, from `lsof -Fpfatn`. */
export function parseWriters(lsof: string): Writer[] {
  return lsof.split(/^p/m).flatMap((process) =>
    [...process.matchAll(/^a[wu]\ntREG\nn(.*)$/gm)].map(([, path]) => ({ pid: parseInt(process), path }))
  );
}

export function tableFrom(output: SystemOutput): ProcessTable {
  const ps = (...flags: string[]) => output("/bin/ps", "-ww", ...flags, "-o", "pid=,ppid=,lstart=,args=");
  const lsof = (...flags: string[]) => output("/usr/sbin/lsof", "-a", ...flags, "-d", "cwd", "-Fpn");
  const listAll = (folders = "") => wholeListing("ps", parseProcesses(ps("-U", `${Deno.uid()}`), folders));
  return {
    all() {
      const all = listAll(lsof("-u", `${Deno.uid()}`));
      // A process without its folder belongs to no project.
      wholeListing("lsof", all.filter(({ cwd }) => cwd));
      return all;
    },
    // ps says the same of a process that has ended as when it fails, which only the whole list tells apart.
    get: (pid) =>
      parseProcesses(ps("-p", `${pid}`), lsof("-p", `${pid}`))[0] ?? listAll().find((process) => process.pid === pid),
    lockHolder: (path) => parseInt(output("/usr/sbin/lsof", "-t", "--", path)) || undefined,
    writers: (folder) =>
      parseWriters(output("/usr/sbin/lsof", "-nP", "-u", `${Deno.uid()}`, "-Fpfatn"))
        .filter(({ path }) => path.startsWith(`${folder}/`)),
  };
}

export const processes: ProcessTable = tableFrom(systemOutput);
