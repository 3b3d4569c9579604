import { relay as claude } from "./drivers/claude/relay.ts";
import { relay as codex } from "./drivers/codex/relay.ts";
import { relay as copilot } from "./drivers/copilot/relay.ts";
import { relay as cursor } from "./drivers/cursor/relay.ts";
import { relay as gemini } from "./drivers/gemini/relay.ts";
import { relay as kimi } from "./drivers/kimi/relay.ts";
import { relay as kimiCode } from "./drivers/kimi-code/relay.ts";
import { relay as pi } from "./drivers/pi/relay.ts";
import { relay as qwen } from "./drivers/qwen/relay.ts";
import type { RelayFacts } from "./relay_facts.ts";

/** By agent's name. One that is absent has no start hook, and runs headless as the user has set it up. */
export const RELAY: ReadonlyMap<string, RelayFacts> = new Map(
  Object.entries({ claude, codex, gemini, copilot, cursor, "kimi-code": kimiCode, kimi, pi, omp: pi, qwen }),
);

/** The two that give a second opinion unless others are named. */
export const USUAL_PAIR = ["claude", "kimi"];
