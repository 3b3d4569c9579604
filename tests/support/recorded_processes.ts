import { sep } from "node:path";
import { readText } from "../../src/base/files.ts";

/** Processes from a JSON file, each with the `locks` it holds and the files it `writes`. */
export function recordedProcesses(path) {
  const all = () => JSON.parse(readText(path) ?? "[]");
  return {
    all,
    get: (pid) => all().find((process) => process.pid === pid),
    lockHolder: (file) => all().find((process) => process.locks?.includes(file))?.pid,
    writers: (folder) =>
      all().flatMap(({ pid, writes = [] }) => writes.map((path) => ({ pid, path })))
        .filter(({ path }) => path.startsWith(folder + sep)),
  };
}
