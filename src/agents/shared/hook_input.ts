import { asList, asText, parseObject } from "../../base/json.ts";
import type { Agent } from "../contract/agent.ts";
import type { SessionState } from "../contract/hooks.ts";

export interface HookCall {
  /** Empty when the agent does not say. */
  folder: string;
  session: string;
  /** The session begins here. After `/clear` or a compaction, the folder is wherever the agent's shell has gone. */
  isNewWork: boolean;
  /** The session has earlier turns. */
  isResumed?: boolean;
  /** The agent says that this session's id has never run. */
  isNewSession?: boolean;
}

/**
 * What a hook's input says about a session's start, or undefined for any other event. Agents run each other's hooks,
 * so every agent's form is understood, whichever the hook was installed for.
 */
export function readHookCall(agents: readonly Agent[], input: string): HookCall | undefined {
  const call = parseObject(input);
  const event = asText(call?.hook_event_name);
  const isStart = !event || agents.some(({ hooks }) => hooks?.events.start === event);
  if (!call || !isStart) return undefined;
  return {
    folder: asText(call.cwd) || withoutUriSlash(asText(asList(call.workspace_roots)[0])),
    session: asText(call.session_id ?? call.sessionId ?? call.conversation_id),
    isNewWork: !["clear", "compact"].includes(call.source),
    isResumed: ["resume", "fork"].includes(call.source),
    isNewSession: ["startup", "new", "clear", "fork"].includes(call.source),
  };
}

/** On Windows, Cursor gives the path of a file URI, as in `/c:/code`. */
function withoutUriSlash(path: string): string {
  return path.replace(/^\/([a-z]):(?=\/)/i, (_, drive) => `${drive.toUpperCase()}:`);
}

/** What a hook tells of a session's state. */
export interface HookSign {
  agent: string;
  session: string;
  state: SessionState;
  /** Not masked. */
  waitingFor?: string;
}

/** What a hook's input says about the state of a session, for an agent that tells it in no other way. */
export function readHookSign({ name: agent, hooks }: Agent, input: string): HookSign | undefined {
  const signs = hooks?.signs;
  const call = signs && parseObject(input);
  const event = asText(call?.hook_event_name);
  const session = asText(call?.session_id);
  if (!signs || !session || !Object.hasOwn(signs, event)) return undefined;
  if (signs[event] !== "waiting") return { agent, session, state: signs[event] };
  const waitingFor = [call.tool_input?.command, call.message, call.tool_name].map(asText).find(Boolean) ?? "approval";
  return { agent, session, state: "waiting", waitingFor };
}

/** A hook's call at a session's start or at a prompt. */
export interface TurnCall {
  agent: string;
  event: string;
  session: string;
  transcript: string;
  /** The session has just been branched off another. */
  isBranch: boolean;
}

export function readTurnCall({ name: agent, hooks }: Agent, input: string): TurnCall | undefined {
  const call = parseObject(input);
  const event = asText(call?.hook_event_name);
  const session = asText(call?.session_id);
  if (!session || !Object.values(hooks?.events ?? {}).includes(event)) return undefined;
  return { agent, event, session, transcript: asText(call.transcript_path), isBranch: call.source === "fork" };
}
