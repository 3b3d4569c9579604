import { Failure } from "../../base/errors.ts";
import type { Agent, History, Intent, LiveSession, Mover, Store } from "../contract/agent.ts";

/** Why nothing can be moved, copied or restored for an agent without a mover. */
export function readOnlyReason({ label }: Agent): string {
  return `aht can read the history of ${label}, but not write it`;
}

/** Throws Failure for an agent that can only be read. */
export async function moverOf(agent: Agent): Promise<Mover> {
  if (!agent.mover) throw new Failure(`${readOnlyReason(agent)}.`);
  return await agent.mover();
}

/** The program that starts an agent in a terminal, if it has one. */
export function programOf({ launcher, programs }: Agent): string | undefined {
  return launcher && programs[0];
}

/** Undefined when the agent has no command line for this. */
export async function commandFor(agent: Agent, intent: Intent): Promise<string[] | undefined> {
  const launcher = await agent.launcher?.();
  return launcher?.command(intent);
}

/** The sessions that are open in a store, or else the folders that the agent's processes run in. */
export async function liveSessions(agent: Agent, store: Store, history: History): Promise<LiveSession[]> {
  const activity = await agent.activity?.();
  if (activity) return activity.live(store, history, agent.programs);
  const { processesOf, unidentified } = await import("./running.ts");
  return unidentified(processesOf(store, ...agent.programs));
}
