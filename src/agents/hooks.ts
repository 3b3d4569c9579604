import { asList, asText, parseObject } from "../base/json.ts";
import { hooks as claude } from "./drivers/claude/hooks.ts";
import { hooks as codex } from "./drivers/codex/hooks.ts";
import { hooks as copilot } from "./drivers/copilot/hooks.ts";
import { hooks as cursor } from "./drivers/cursor/hooks.ts";
import { hooks as gemini } from "./drivers/gemini/hooks.ts";
import type { HookFacts } from "./hook_facts.ts";
import { hooks as kimi } from "./drivers/kimi/hooks.ts";
import { hooks as kimiCode } from "./drivers/kimi-code/hooks.ts";
import { hooks as qwen } from "./drivers/qwen/hooks.ts";

/** The agents that have command hooks, by name. */
export const HOOKS: ReadonlyMap<string, HookFacts> = new Map(
  Object.entries({ claude, codex, gemini, copilot, cursor, "kimi-code": kimiCode, kimi, qwen }),
);

/** The agent whose hook `aht hook` is when it names none. */
export const FIRST_HOOKED = "claude";

export interface HookCall {
  /** Empty when the agent does not say. */
  folder: string;
  session: string;
  /** The session begins here. After `/clear` or a compaction, the folder is wherever the agent's shell has gone. */
  isNewWork: boolean;
  /** The session has earlier turns. */
  isResumed?: boolean;
}

/**
 * What a hook's input says about a session's start, or undefined for any other event. Agents run each other's hooks,
 * so every agent's form is understood, whichever the hook was installed for.
 */
export function readHookCall(input: string): HookCall | undefined {
  const call = parseObject(input), event = asText(call?.hook_event_name);
  if (!call || (event && !HOOKS.values().some(({ events }) => events.start === event))) return undefined;
  return {
    folder: asText(call.cwd) || asText(asList(call.workspace_roots)[0]),
    session: asText(call.session_id ?? call.sessionId ?? call.conversation_id),
    isNewWork: !["clear", "compact"].includes(call.source),
    isResumed: ["resume", "fork"].includes(call.source),
  };
}

/** What a hook tells of a session's state. */
export interface HookSign {
  agent: string;
  session: string;
  state: NonNullable<HookFacts["signs"]>[string];
  /** Not masked. */
  waitingFor?: string;
}

/** What a hook's input says about the state of a session, for an agent that tells it in no other way. */
export function readHookSign(agent: string, input: string): HookSign | undefined {
  const signs = HOOKS.get(agent)?.signs, call = signs && parseObject(input);
  const event = asText(call?.hook_event_name), session = asText(call?.session_id);
  if (!signs || !session || !Object.hasOwn(signs, event)) return undefined;
  if (signs[event] !== "waiting") return { agent, session, state: signs[event] };
  const waitingFor = [call.tool_input?.command, call.message, call.tool_name].map(asText).find(Boolean) ?? "approval";
  return { agent, session, state: "waiting", waitingFor };
}
