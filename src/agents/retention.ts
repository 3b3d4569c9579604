import type { Unit } from "../plan/steps.ts";
import type { Store } from "./contract/agent.ts";

/** An agent's clean-up of old history, as its settings stand. */
export interface Retention {
  /** What it deletes, in the user's words. */
  what: string;
  /** Whole sessions go, not only files beside them. */
  sessions: boolean;
  /** Days without use after which it deletes; absent when age does not matter. */
  days?: number;
  /** It keeps only this many sessions for each folder. */
  most?: number;
  /** The file and the key that decide it. */
  file: string;
  setting: string;
  warning?: string;
  /** The change of settings that ends the deleting. */
  keep(): Unit;
}

/** Throws when the agent's settings cannot be read. */
export type RetentionReader = (store: Store) => Retention | Promise<Retention>;

/** The agents that delete history by themselves. No other is known to. */
export const RETENTION: Readonly<Record<string, (() => Promise<{ retention: RetentionReader }>) | undefined>> = {
  claude: () => import("./drivers/claude/retention.ts"),
  gemini: () => import("./drivers/gemini/retention.ts"),
  qwen: () => import("./drivers/qwen/retention.ts"),
  hermes: () => import("./drivers/hermes/retention.ts"),
};
