import { sep } from "node:path";
import { readText } from "../base/files.ts";
import type { Process, ProcessTable } from "./platform.ts";

/** Processes from a JSON file, each with the `locks` it holds and the files it `writes`, so that tests never see the machine's own. */
export function recordedProcesses(path: string): ProcessTable {
  const all = (): (Process & { locks?: string[]; writes?: string[] })[] => JSON.parse(readText(path) ?? "[]");
  return {
    all,
    get: (pid) => all().find((process) => process.pid === pid),
    lockHolder: (file) => all().find((process) => process.locks?.includes(file))?.pid,
    writers: (folder) =>
      all().flatMap(({ pid, writes = [] }) => writes.map((path) => ({ pid, path })))
        .filter(({ path }) => path.startsWith(folder + sep)),
  };
}
