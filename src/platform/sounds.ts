import { join } from "node:path";
import { attempt, Failure } from "../base/errors.ts";
import { list } from "../base/files.ts";
import { failedWith } from "../base/program_failures.ts";
import { findProgram, run } from "../base/programs.ts";
import type { Account } from "./contract/autostart.ts";
import { sounds as linux } from "./linux/sounds.ts";
import { sounds as macos } from "./macos/sounds.ts";
import { sounds as windows } from "./windows/sounds.ts";

export type * from "./contract/sounds.ts";

type Desktop = Pick<Account, "platform" | "env" | "home">;

const SYSTEMS = { linux, macos, windows };
/** A user's file may be a whole song. */
const LONGEST_MS = 10_000;

/** The file of the system's sound with this name, in any case. */
export function systemSound({ platform, home, env }: Desktop, name: string): string | undefined {
  return SYSTEMS[platform.name].folders(home, env).values().flatMap((folder) =>
    (attempt(() => list(folder)) ?? []).filter((entry) =>
      entry.name.replace(/\.\w+$/, "").toLowerCase() === name.toLowerCase()
    )
      .map((entry) => join(folder, entry.name))
  ).next().value;
}

/** Plays a file with the first of the system's players that works. Throws Failure. */
export async function playSound({ platform, env }: Desktop, file: string, volume: number): Promise<void> {
  const players = SYSTEMS[platform.name].players(file, volume), signal = AbortSignal.timeout(LONGEST_MS);
  let reason = `none of ${players.map(([program]) => program).join(", ")} is installed`;
  for (const command of players.filter(([program]) => findProgram(program, env))) {
    const { ok, stderr } = await run(command, { env, signal });
    if (ok || signal.aborted) return;
    reason = failedWith(`${command[0]} failed`, stderr);
  }
  throw new Failure(`${file} could not be played: ${reason}`);
}
