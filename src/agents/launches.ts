import { launch as claude } from "./drivers/claude/launch.ts";
import { launch as codex } from "./drivers/codex/launch.ts";
import { launch as copilot } from "./drivers/copilot/launch.ts";
import { launch as cursor } from "./drivers/cursor/launch.ts";
import { launch as gemini } from "./drivers/gemini/launch.ts";
import { launch as hermes } from "./drivers/hermes/launch.ts";
import { launch as kimi } from "./drivers/kimi/launch.ts";
import { launch as kimiCode } from "./drivers/kimi-code/launch.ts";
import type { LaunchFacts } from "./launch_facts.ts";
import { launch as omp } from "./drivers/omp/launch.ts";
import { launch as opencode } from "./drivers/opencode/launch.ts";
import { launch as pi } from "./drivers/pi/launch.ts";
import { launch as qwen } from "./drivers/qwen/launch.ts";

/** The agents that run in a terminal, by name. */
export const LAUNCHES: ReadonlyMap<string, LaunchFacts> = new Map(
  Object.entries({
    claude,
    codex,
    gemini,
    opencode,
    copilot,
    cursor,
    "kimi-code": kimiCode,
    kimi,
    pi,
    omp,
    qwen,
    hermes,
  }),
);

/** The flags among an agent's arguments that a resumed session should have again, with their values. */
export function keptFlags(agent: string, args: readonly string[]): string[] {
  const { switches = [], options = [], lists = [] } = LAUNCHES.get(agent) ?? {}, kept: string[] = [];
  let values = 0;
  for (const word of args) {
    if (word === "--") break;
    if (!word.startsWith("-")) {
      if (values-- > 0) kept.push(word);
      continue;
    }
    const [name] = word.split("=");
    values = name !== word ? 0 : lists.includes(name) ? Infinity : options.includes(name) ? 1 : 0;
    if ([switches, options, lists].some((flags) => flags.includes(name))) kept.push(word);
  }
  return kept;
}
