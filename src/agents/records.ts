import type { Lock } from "../plan/steps.ts";
import type { Store } from "./contract/agent.ts";

/** Everywhere that an agent repeats what was said in a session. Never its settings or logins, which may need a key. */
export interface Records {
  /** Files and folders, which need not exist. */
  places: string[];
  /** Files that break when any byte changes. */
  sealed?: RegExp;
  /** The agent's locks that rewriting the file at a real path needs. */
  locks?(path: string): Lock[];
}

export type RecordsReader = (store: Store) => Records;

export const RECORDS: Readonly<Record<string, (() => Promise<{ records: RecordsReader }>) | undefined>> = {
  claude: () => import("./drivers/claude/records.ts"),
  codex: () => import("./drivers/codex/records.ts"),
  gemini: () => import("./drivers/gemini/records.ts"),
  opencode: () => import("./drivers/opencode/records.ts"),
  copilot: () => import("./drivers/copilot/records.ts"),
  cursor: () => import("./drivers/cursor/records.ts"),
  "kimi-code": () => import("./drivers/kimi-code/records.ts"),
  kimi: () => import("./drivers/kimi/records.ts"),
  pi: () => import("./drivers/pi/records.ts"),
  omp: () => import("./drivers/omp/records.ts"),
  qwen: () => import("./drivers/qwen/records.ts"),
  hermes: () => import("./drivers/hermes/records.ts"),
  aethon: () => import("./drivers/aethon/records.ts"),
};
