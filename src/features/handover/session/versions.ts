import type { Agent } from "../../../agents/contract/agent.ts";
import { run } from "../../../base/programs.ts";
import { shellWord } from "../../../base/text.ts";
import type { Context } from "../../../projects/context.ts";
import { ask } from "../remote/connection.ts";
import type { RemoteCopy } from "../remote_copy.ts";

export function versionIn(text: string): string | undefined {
  return /\d+\.\d+\.\d+/.exec(text)?.[0];
}

export async function versionHere({ env, home }: Context, agent: Agent): Promise<string | undefined> {
  const { stdout } = await run([agent.programs[0], "--version"], {
    env,
    cwd: home,
    timeoutMs: 30_000,
  });
  return versionIn(stdout);
}

/** Installs this machine's release there, for an agent that can. Gives what the user should know. */
export async function matchVersion(
  { context, connection, remote, progress }: RemoteCopy,
  agent: Agent,
): Promise<string[]> {
  const { install } = await agent.remote!();
  const [program] = agent.programs;
  const wanted = install && await versionHere(context, agent);
  if (!wanted) return [];
  const versionAfter = async (script: string) =>
    versionIn(await ask(connection, `ask ${program}`, `as_user\n${script}\n${program} --version 2>/dev/null`));
  const before = await versionAfter("");
  if (before === wanted) return [];
  progress(`Installing ${agent.label} ${wanted} on ${remote.name}`);
  const after = await versionAfter(`${install(wanted).map(shellWord).join(" ")} >/dev/null 2>&1; hash -r`);
  if (after === wanted) {
    return [`${agent.label} on ${remote.name} went from ${before} to ${wanted}, to match this machine.`];
  }
  return [
    `${agent.label} is ${wanted} here and ${after ?? "of an unknown release"} on ${remote.name}, and ` +
    `${install(wanted).join(" ")} did not change that. The older of the two may not read all that the newer writes.`,
  ];
}
