import type { Settled } from "./settle.ts";

/** What happened to one agent's history of one project. */
export interface AgentOutcome {
  agent: string;
  /** Counts of sessions: all of them, and of those the ones that are not in place yet. */
  sessions: number;
  waiting: number;
  failed: number;
  /** The kinds of folder state, such as memory. */
  states: string[];
  /** The kinds that wait, or have failed. */
  states_pending: string[];
  reasons: string[];
  /** Only for an agent that aht cannot write to: what stays under the old path. The fields above leave it out. */
  left_behind?: { sessions: number; states: string[] };
}

/** For each project, what happened for each agent. */
export function outcomesByProject(settled: readonly Settled[]): Map<string, AgentOutcome[]> {
  const outcomes = (items: Settled[]) =>
    [...Map.groupBy(items, ({ agent }) => agent)].map(([agent, all]): AgentOutcome => {
      const left = all.filter(({ status }) => status === "left");
      const items = all.filter(({ status }) => status !== "left");
      const sessions = items.filter(({ session }) => session !== undefined);
      const pending = items.filter(({ status }) => status !== "done");
      const kinds = (items: Settled[]) => [...new Set(items.flatMap(({ state }) => state ?? []))];
      return {
        agent,
        sessions: sessions.length,
        waiting: sessions.filter(({ status }) => status === "waiting").length,
        failed: sessions.filter(({ status }) => status === "failed").length,
        states: kinds(items),
        states_pending: kinds(pending),
        reasons: [...new Set(items.filter(({ status }) => status === "failed").map(({ reason }) => reason!))],
        ...left.length > 0 &&
          { left_behind: { sessions: left.filter(({ session }) => session).length, states: kinds(left) } },
      };
    });
  return new Map(
    Map.groupBy(settled, ({ project }) => project).entries().map(([project, items]) => [project, outcomes(items)]),
  );
}

/** One word for each agent, as the `stores` field of a move or a copy has it. */
export function storeWords(outcomes: readonly AgentOutcome[], done: string): Record<string, string> {
  const word = ({ reasons, waiting, states_pending, left_behind }: AgentOutcome) => {
    if (left_behind) return "left-behind";
    if (reasons.length > 0) return "place-failed";
    return waiting + states_pending.length > 0 ? "waiting" : done;
  };
  return Object.fromEntries(outcomes.map((outcome) => [outcome.agent, word(outcome)]));
}
