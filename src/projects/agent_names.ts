import { AGENTS } from "../agents/mod.ts";
import { BadInput } from "../base/errors.ts";
import { didYouMean } from "../base/text.ts";

/**
 * The names of the agents that a user means by a name or a label, when picking one to run or to filter by. A newer
 * generation of the product comes first. Throws BadInput.
 */
export function agentsCalled(typed: string): string[] {
  const wanted = normalised(typed);
  const agent = AGENTS.find(({ name }) => name === wanted) ?? AGENTS.find(({ label }) => normalised(label) === wanted);
  if (!agent) {
    const names = AGENTS.map(({ name }) => name);
    throw new BadInput(`There is no agent ${typed}.${didYouMean(typed, names)} aht knows ${names.join(", ")}.`);
  }
  const successors = AGENTS.filter(({ succeeds }) => succeeds === agent.name);
  return [...successors, agent].map(({ name }) => name);
}

function normalised(text: string): string {
  return text.trim().toLowerCase().replaceAll(" ", "-");
}
