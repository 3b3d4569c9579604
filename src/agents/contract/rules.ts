import type { Machine } from "./store.ts";

/** The instruction files that an agent follows. In each inner list, only the first file that exists is read. */
export interface Rules {
  /** Relative to a folder. */
  files: string[][];
  /** Where it looks: in the start folder, from the repository's root down to that, or in every folder above it too. */
  reach: "folder" | "repository" | "ancestors";
  /** The user's own, absolute or relative to the home folder. */
  global: string[][];
  /** It also reads the files that one of these names as `@path`. */
  imports?: boolean;
  /** The file that is this agent's alternative to AGENTS.md. */
  own?: string;
}

export interface RulesPlace extends Machine {
  /** That of the agent's store. */
  root: string;
  /** Where the agent starts. */
  folder: string;
}

export type RulesReader = (place: RulesPlace) => Rules | Promise<Rules>;
