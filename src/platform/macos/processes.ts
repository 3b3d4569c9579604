import { basename } from "node:path";
import { wholeListing } from "../../base/programs.ts";
import type { Process, ProcessTable, SystemOutput, Writer } from "../platform.ts";
import { exactArguments } from "./arguments.ts";

/** Paths come as UTF-8, and times in the one form that no region changes. */
const LOCALE = { LC_ALL: "", LC_CTYPE: "en_US.UTF-8", LC_TIME: "C" };
const PS_LINE = /^ *(\d+) +(\d+) +(\w{3} \w{3} +\d+ [\d:]{8} \d{4}) +(.*)$/gm;
/** Where lsof may not look, it prints a message in place of the path. */
const LSOF_ENTRY = /^p(\d+)\n(?:f.*\n)?n(\/.*)$/gm;
const ESCAPES: Record<string, string> = { "\\": "\\", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/** What a listing tool prints. Its exit code says little: finding nothing counts as failure. */
function systemOutput(program: string, ...args: string[]): string {
  const command = new Deno.Command(program, { args, env: LOCALE, stdin: "null", stderr: "null" });
  return new TextDecoder().decode(command.outputSync().stdout);
}

/** lsof escapes a backslash, and each byte of a character that the system's tables lack, such as a recent emoji. */
function unescaped(name: string): string {
  return name.replace(
    /\\([\\bfnrt])|(?:\\x[0-9a-f]{2})+/g,
    (bytes, letter) => ESCAPES[letter] ?? new TextDecoder().decode(Uint8Array.fromHex(bytes.replaceAll("\\x", ""))),
  );
}

/** Each process's working folder, from the output of `lsof -d cwd -Fpn`. */
function parseFolders(lsof: string): Map<number, string> {
  return new Map(lsof.matchAll(LSOF_ENTRY).map(([, pid, name]) => [Number(pid), unescaped(name)]));
}

/** The regular files that are open for writing, from `lsof -Fpfatn`. */
export function parseWriters(lsof: string): Writer[] {
  return lsof.split(/^p/m).flatMap((process) =>
    [...process.matchAll(/^a[wu]\ntREG\nn(.*)$/gm)].map(([, name]) => ({
      pid: parseInt(process),
      path: unescaped(name),
    }))
  );
}

export function tableFrom(output: SystemOutput, argumentsOf = exactArguments): ProcessTable {
  const user = `${Deno.uid()}`;

  function ps(...selection: string[]): Process[] {
    const text = output("/bin/ps", "-ww", ...selection, "-o", "pid=,ppid=,lstart=,args=");
    const running = [...text.matchAll(PS_LINE)].filter(([, , , , command]) => command.trim() !== "<defunct>");
    return running.map(([, pid, parent, started, command]) => {
      const args = argumentsOf(Number(pid)) ?? command.trim().split(" ");
      const name = basename(args[0] ?? "");
      return { pid: Number(pid), parent: Number(parent), name, args, startedAt: Date.parse(started) };
    });
  }

  function lsof(...selection: string[]): Map<number, string> {
    return parseFolders(output("/usr/sbin/lsof", "-a", ...selection, "-d", "cwd", "-Fpn"));
  }

  /** lsof takes many times as long as ps, so it runs only for a caller that asks for the folder. */
  function withFolderOnDemand(process: Process): Process {
    let folders: Map<number, string> | undefined;
    return {
      ...process,
      get cwd() {
        folders ??= lsof("-p", `${process.pid}`);
        return folders.get(process.pid);
      },
    };
  }

  return {
    all() {
      const running = wholeListing("ps", ps("-U", user));
      const folders = lsof("-u", user);
      const all = running.map((process) => ({ ...process, cwd: folders.get(process.pid) }));
      // A process without its folder belongs to no project.
      wholeListing("lsof", all.filter(({ cwd }) => cwd));
      return all;
    },
    get(pid) {
      // ps says the same of a process that has ended as when it fails, which only the whole list tells apart.
      const process = ps("-p", `${pid}`)[0] ?? wholeListing("ps", ps("-U", user)).find((other) => other.pid === pid);
      return process && withFolderOnDemand(process);
    },
    lockHolder(path) {
      const openers = output("/usr/sbin/lsof", "-t", "--", path).match(/\d+/g) ?? [];
      return openers.map(Number).find((pid) => pid !== Deno.pid);
    },
    writers: (folder) =>
      parseWriters(output("/usr/sbin/lsof", "-nP", "-u", user, "-Fpfatn"))
        .filter(({ path }) => path.startsWith(`${folder}/`)),
  };
}

export const processes: ProcessTable = tableFrom(systemOutput);
