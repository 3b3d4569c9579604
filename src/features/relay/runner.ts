import type { Agent, Driver } from "../../agents/contract/agent.ts";
import { agentsMeant } from "../../agents/meant.ts";
import { agentNamed } from "../../agents/mod.ts";
import { BadInput } from "../../base/errors.ts";
import { findProgram } from "../../base/programs.ts";
import type { Context } from "../../projects/context.ts";

/** An agent that aht can start. */
export interface Runner {
  agent: Agent;
  driver: Driver;
  /** Why it cannot be started here. */
  missing?: string;
}

/** The agent that a user has named. Throws BadInput. */
export async function runnerNamed({ env }: Context, typed: string): Promise<Runner> {
  const agent = agentNamed(agentsMeant(typed)[0])!, driver = await agent.load();
  const [program] = driver.command({ do: "start" }) ?? [];
  if (!program) throw new BadInput(`${agent.label} has no command that aht could start it with.`);
  const missing = findProgram(program, env)
    ? undefined
    : `${agent.label} cannot be started: ${program} is not on the PATH.`;
  return { agent, driver, missing };
}
