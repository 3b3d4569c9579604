import { findProgram, run } from "../base/programs.ts";
import type { Account } from "./contract/autostart.ts";
import type { LocalCopies } from "./contract/local_copies.ts";
import { localCopies as linux } from "./linux/local_copies.ts";
import { localCopies as macos } from "./macos/local_copies.ts";

export type * from "./contract/local_copies.ts";

type System = Pick<Account, "platform" | "env">;

const SYSTEMS: Record<System["platform"]["name"], LocalCopies> = { linux, macos, windows: {} };

async function succeeds({ env }: System, [name, ...args]: string[] = []): Promise<boolean> {
  const program = name && findProgram(name, env);
  return program ? (await run([program, ...args], { env })).ok : false;
}

/** False where the file system has no clones. An empty file may then be left at `to`. */
export function cloneFile(system: System, from: string, to: string): Promise<boolean> {
  return succeeds(system, SYSTEMS[system.platform.name].clone?.(from, to));
}

/** Has the system's own backup pass over a folder, where there is one. */
export function keepOutOfBackups(system: System, folder: string): Promise<boolean> {
  return succeeds(system, SYSTEMS[system.platform.name].keepOutOfBackups?.(folder));
}

/** Waits until all that was written to the disk of a path would outlast a power cut. */
export function flushDisk(system: System, path: string): Promise<boolean> {
  return succeeds(system, SYSTEMS[system.platform.name].flushDisk?.(path));
}
