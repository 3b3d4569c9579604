import { attempt } from "../../base/errors.ts";
import { list } from "../../base/files.ts";
import { wholeListing } from "../../base/programs.ts";
import type { Process, ProcessTable, Writer } from "../platform.ts";

const MS_PER_TICK = 10;

// A process can end, or be another user's, between any two reads.
const read = (path: string): string | undefined => attempt(() => Deno.readTextFileSync(`/proc/${path}`));

function bootTime(): number {
  return Date.now() - parseFloat(read("uptime") ?? "0") * 1000;
}

function get(pid: number, booted = bootTime()): Process | undefined {
  const status = read(`${pid}/stat`);
  if (!status) return undefined;
  const nameEnd = status.lastIndexOf(")"), fields = status.slice(nameEnd + 2).split(" ");
  if (fields[0] === "Z") return undefined;
  return {
    pid,
    parent: Number(fields[1]),
    name: status.slice(status.indexOf("(") + 1, nameEnd),
    args: read(`${pid}/cmdline`)?.replace(/\0+$/, "").split("\0") ?? [],
    cwd: attempt(() => Deno.readLinkSync(`/proc/${pid}/cwd`))?.replace(/ \(deleted\)$/, ""),
    startedAt: booted + Number(fields[19]) * MS_PER_TICK,
    startTicks: fields[19],
  };
}

function writers(folder: string): Writer[] {
  const pids = list("/proc").filter(({ name }) => /^\d+$/.test(name)).map(({ name }) => Number(name));
  return pids.flatMap((pid) => filesWrittenBy(pid, `${folder}/`).map((path) => ({ pid, path })));
}

function filesWrittenBy(pid: number, prefix: string): string[] {
  const opened = (attempt(() => list(`/proc/${pid}/fd`)) ?? []).flatMap(({ name }) => {
    const link = `/proc/${pid}/fd/${name}`;
    const path = attempt(() => Deno.readLinkSync(link));
    // The link's own mode tells how the file was opened.
    const isWritten = path?.startsWith(prefix) &&
      attempt(() => Deno.lstatSync(link).mode! & 0o200 && Deno.statSync(link).isFile);
    return isWritten ? [path!] : [];
  });
  const mapped = [...(read(`${pid}/maps`) ?? "").matchAll(/^\S+ .w.s \S+ \S+ \S+ +(.+)$/gm)].map(([, path]) => path);
  return [...opened, ...mapped].filter((path) => path.startsWith(prefix) && !path.endsWith(" (deleted)"));
}

export const processes: ProcessTable = {
  get,
  writers,
  all() {
    const booted = bootTime(), user = Deno.uid();
    const found = list("/proc")
      .filter(({ name }) => /^\d+$/.test(name) && attempt(() => Deno.statSync(`/proc/${name}`).uid) === user)
      .flatMap(({ name }) => get(Number(name), booted) ?? []);
    return wholeListing("/proc", found);
  },
  lockHolder(path) {
    const inode = attempt(() => Deno.statSync(path).ino);
    const holder = new RegExp(`^\\d+: FLOCK +\\w+ +WRITE +(\\d+) +\\w+:\\w+:${inode} `, "m").exec(read("locks") ?? "");
    return holder ? Number(holder[1]) : undefined;
  },
};
