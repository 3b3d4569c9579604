import { wholeListing } from "../../base/programs.ts";
import type { Process, ProcessTable, SystemOutput } from "../platform.ts";
import { systemOutput } from "./system_output.ts";

/**
 * Processes from `tasklist /fo csv /nh`, which has no folders or arguments. Windows refuses to move a folder that a
 * process works in, so there the agents' own pid files and locks are what tells an open session.
 */
export function parseProcesses(csv: string): Process[] {
  return [...csv.matchAll(/^"(.*?)(?:\.exe)?","(\d+)"/gim)]
    .map(([, name, pid]) => ({ pid: Number(pid), parent: 0, name, args: [] }));
}

export function tableFrom(output: SystemOutput): ProcessTable {
  const select = (...filter: string[]) => output("tasklist.exe", "/fo", "csv", "/nh", ...filter);
  const all = () => wholeListing("tasklist", parseProcesses(select()));
  return {
    all,
    get(pid) {
      // Of a process that has ended, a tasklist that works says so.
      const csv = select("/fi", `PID eq ${pid}`);
      return (csv.trim() ? parseProcesses(csv) : all()).find((process) => process.pid === pid);
    },
    lockHolder: () => undefined,
    // Windows itself refuses to rename a folder with an open file in it.
    writers: () => [],
  };
}

export const processes: ProcessTable = tableFrom(systemOutput);
