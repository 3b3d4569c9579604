import type { HookCall } from "../../agents/shared/hook_input.ts";

/** An agent is starting in a folder, as told by its hook or by the shell. */
export interface Start extends HookCall {
  /** A person is at a terminal, and the agent has not taken it over yet. */
  canAsk: boolean;
  /** Whose hook it is. That says nothing of a start that the shell tells of, which has no session. */
  agent?: string;
  /** By `performance.now()`. Absent in the shell, which waits for as long as it takes. */
  hookBegan?: number;
}
