import type { PackedSession } from "../../../agents/contract/bundle.ts";
import { agentNamed, AGENTS } from "../../../agents/mod.ts";
import { BadInput } from "../../../base/errors.ts";
import type { PackedItem } from "../history/send.ts";
import type { Outbound } from "../outbound.ts";
import type { RemoteCopy } from "../remote_copy.ts";
import type { Choice } from "./start.ts";

/** The session that was asked for, or else the latest interactive one, or else a new one of an agent that is there. */
export function chooseSession(
  { machine, there }: RemoteCopy,
  outbound: Outbound,
  { agent, session }: { agent?: string; session?: string },
): Choice | undefined {
  const names = agentsMeant(agent);
  // An agent that is told to continue looks in the folder itself, and passes over scripted runs.
  const rank = ({ item, to }: PackedItem<PackedSession>) => (item.headless ? 2 : 0) + (to === there ? 0 : 1);
  const candidates = topSessionsOf(outbound, names).filter(({ item }) => item.id.startsWith(session ?? ""));
  candidates.sort((a, b) => rank(a) - rank(b) || b.item.updated - a.item.updated);
  if (session !== undefined && candidates.length !== 1) {
    const cause = candidates.length > 1 ? "fits several sessions" : "is not a session of this project that can travel";
    throw new BadInput(`${session} ${cause}. aht sessions lists them.`);
  }
  const [packed] = candidates;
  if (packed) return { agent: packed.survey.agent, packed };
  const name = agent ? names[0] : names.find((name) => machine.programs.has(agentNamed(name)!.programs[0]));
  return name ? { agent: agentNamed(name)! } : undefined;
}

/** The agents that can be handed over, or those of them that a typed name stands for. */
function agentsMeant(typed: string | undefined): string[] {
  const possible = AGENTS.filter(({ remote }) => remote).map(({ name }) => name);
  const names = possible.filter((name) => !typed || name === typed || name.startsWith(`${typed}-`));
  if (names.length === 0) throw new BadInput(`--agent must be one of ${possible.join(", ")}, not ${typed}.`);
  return names;
}

/** Without subagents. */
function topSessionsOf({ staged }: Outbound, agents: string[]): PackedItem<PackedSession>[] {
  return staged
    .filter(({ staging }) => agents.includes(staging.agent.name))
    .flatMap(({ packedItems }) => packedItems)
    .filter((packed): packed is PackedItem<PackedSession> => "id" in packed.item && !packed.item.parent);
}
