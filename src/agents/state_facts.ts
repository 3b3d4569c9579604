import type { Store } from "./contract/agent.ts";
import { stateFacts as claude } from "./drivers/claude/state_facts.ts";

/** For an agent that keeps its own record of each open session. */
export interface StateFacts {
  /** Where those records are. */
  folder(store: Store): string;
  /** Whether the user has set every session to start with Remote Control. */
  wantsRemoteControl(store: Store): boolean;
}

export const STATE_FACTS: ReadonlyMap<string, StateFacts> = new Map(Object.entries({ claude }));
