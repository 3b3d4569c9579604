import type { Agent, Launcher } from "../../agents/contract/agent.ts";
import { agentsCalled } from "../../projects/agent_names.ts";
import { agentNamed } from "../../agents/mod.ts";
import { BadInput } from "../../base/errors.ts";
import { findProgram } from "../../base/programs.ts";
import type { Context } from "../../projects/context.ts";

/** An agent that aht can start. */
export interface Startable {
  agent: Agent;
  launcher: Launcher;
  /** Why it cannot be started here. */
  missing?: string;
}

/** The agent that a user has named. Throws BadInput. */
export async function startableNamed({ env }: Context, typed: string): Promise<Startable> {
  const agent = agentNamed(agentsCalled(typed)[0])!;
  const launcher = await agent.launcher?.();
  const [program] = agent.programs;
  if (!launcher) throw new BadInput(`${agent.label} has no command that aht could start it with.`);
  const missing = findProgram(program, env)
    ? undefined
    : `${agent.label} cannot be started: ${program} is not on the PATH.`;
  return { agent, launcher, missing };
}
