import type { Platform } from "../platform/platform.ts";
import type { Session } from "./contract/agent.ts";

/** Where an agent's files and lists disagree. aht only reports that. */
export interface Mismatch {
  what: string;
  /** Paths or session ids. */
  names: string[];
  fix: string;
}

/** `sessions` are those of all the agent's stores. It may read more than a listing can afford. */
export type MismatchFinder = (sessions: Session[], platform: Platform) => Mismatch[];

export const MISMATCHES: Readonly<Record<string, (() => Promise<{ mismatches: MismatchFinder }>) | undefined>> = {
  claude: () => import("./drivers/claude/mismatches.ts"),
};
