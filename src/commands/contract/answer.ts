import type { Block } from "./blocks.ts";

/** How a change or a task ended. A dry run that has something to do is `planned`. */
export type Outcome = "planned" | "done" | "nothing to do" | "partly done" | "left to you" | "refused" | "failed";

/** What a caller asks of a change. */
export interface Request {
  /** True applies it, and false only plans. Otherwise it does what its spec says. */
  apply?: boolean;
  /** Apply only if the plan is still this one. */
  planId?: string;
}

/** What the runner gives to every front end. */
export interface Answer<Data = unknown> {
  data: Data;
  /** The command's view, then its warnings and problems. */
  view(): Block[];
  exit: number;
  /** A query has none. */
  outcome?: Outcome;
  /** For a change that was only planned. */
  plan?: { id: string; verb: string; actsAtOnce: boolean };
  /** For a change that was applied. */
  operation?: { id: string; reversible: boolean };
  raw?: string;
  jsonWhenPiped?: boolean;
}
