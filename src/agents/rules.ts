import type { Machine } from "./contract/agent.ts";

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
  claude: () => import("./drivers/claude/rules.ts"),
  codex: () => import("./drivers/codex/rules.ts"),
  gemini: () => import("./drivers/gemini/rules.ts"),
  opencode: () => import("./drivers/opencode/rules.ts"),
  copilot: () => import("./drivers/copilot/rules.ts"),
  cursor: () => import("./drivers/cursor/rules.ts"),
  "kimi-code": () => import("./drivers/kimi-code/rules.ts"),
  kimi: () => import("./drivers/kimi/rules.ts"),
  pi: () => import("./drivers/pi/rules.ts"),
  omp: () => import("./drivers/omp/rules.ts"),
  qwen: () => import("./drivers/qwen/rules.ts"),
  hermes: () => import("./drivers/hermes/rules.ts"),
  aethon: () => import("./drivers/aethon/rules.ts"),
};
