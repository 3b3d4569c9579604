import type { Arrival } from "../contract/remote.ts";

/** The agent's own command for the session, with more flags. It carries the prompt unless that is to be `typed`. */
export function resumeCommand(
  { launcher, session, prompt }: Arrival,
  flags: string[] = [],
  { typed = false } = {},
): string[] {
  const told = typed ? undefined : prompt;
  const [program, ...args] = launcher.command(
    session ? { do: "resume", session: session.id, prompt: told } : { do: "start", prompt: told },
  )!;
  return [program, ...flags, ...args];
}
