import type { Machine } from "./agent.ts";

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

/** `root` is that of the agent's store, and `folder` is where the agent starts. */
export type RulesReader = (place: Machine & { root: string; folder: string }) => Rules | Promise<Rules>;

export const RULES: Readonly<Record<string, (() => Promise<{ rules: RulesReader }>) | undefined>> = {
  claude: () => import("./claude/rules.ts"),
  codex: () => import("./codex/rules.ts"),
  gemini: () => import("./gemini/rules.ts"),
  opencode: () => import("./opencode/rules.ts"),
  copilot: () => import("./copilot/rules.ts"),
  cursor: () => import("./cursor/rules.ts"),
  "kimi-code": () => import("./kimi-code/rules.ts"),
  kimi: () => import("./kimi/rules.ts"),
  pi: () => import("./pi/rules.ts"),
  omp: () => import("./omp/rules.ts"),
  qwen: () => import("./qwen/rules.ts"),
  hermes: () => import("./hermes/rules.ts"),
  aethon: () => import("./aethon/rules.ts"),
};
