import type { Process, ProcessTable } from "../platform.ts";
import { systemOutput } from "./system_output.ts";

/**
 * Processes from `tasklist /fo csv /nh`, which has no folders or arguments. Windows refuses to move a folder that a
 * process works in, so there the agents' own pid files and locks are what tells an open session.
 */
export function parseProcesses(csv: string): Process[] {
  return [...csv.matchAll(/^"(.*?)(?:\.exe)?","(\d+)"/gim)]
    .map(([, name, pid]) => ({ pid: Number(pid), parent: 0, name, args: [] }));
}

const select = (...filter: string[]): Process[] =>
  parseProcesses(systemOutput("tasklist.exe", "/fo", "csv", "/nh", ...filter));

export const processes: ProcessTable = {
  all: () => select(),
  get: (pid) => select("/fi", `PID eq ${pid}`)[0],
  lockHolder: () => undefined,
};
