import type { Json } from "../../base/json.ts";
import type { HookShell } from "../../base/shells.ts";
import type { Machine } from "./store.ts";

export type SessionState = "working" | "waiting" | "idle";

/** How an agent is told to run a command when a session starts. */
export interface Hooks {
  /** The settings files that hold hooks: one for each account. `roots` are the agent's stores. */
  files(machine: Machine, roots: string[]): string[];
  /** How far below the agent's own folder such a file is, if not directly in it. */
  depth?: number;
  /**
   * `groups`: JSON, `hooks.EVENT[].hooks[]`. `list`: JSON, `hooks.EVENT[]`, in a file of `version` 1.
   * `tables`: TOML, `[[hooks]]` with an `event` key.
   */
  layout: "groups" | "list" | "tables";
  /** The agent's names for a session's start and for a submitted prompt. */
  events: { start: string; prompt: string };
  /** For an agent whose files do not tell every state: the events that do, each with the state that it begins. */
  signs?: Record<string, SessionState>;
  /** The hook also runs at each prompt, where it can name the session. */
  atPrompts?: boolean;
  /** The hook itself, given a way to write aht's command line for a shell. */
  entry(line: (windowsShell: HookShell) => string): Record<string, Json>;
  /** It shows the `systemMessage` of a hook's output to the user, and does not send it to the model. */
  showsMessages?: boolean;
  /** The output of a start hook that adds text to what the model sees. */
  addContext?(text: string): Record<string, Json>;
  /** What the user must do before the agent runs a new or changed hook. The agent trusts hooks by position, so keep their order. */
  trustStep?: string;
}

/** Every event that aht's hook is installed for. */
export function hookedEvents({ events, signs = {}, atPrompts }: Hooks): string[] {
  return [...new Set([events.start, ...atPrompts ? [events.prompt] : [], ...Object.keys(signs)])];
}

/** Longer than a hook waits for aht's lock. */
export const HOOK_TIMEOUT_SECONDS = 30;

/** The form of `addContext` that most agents share. */
export function additionalContext(text: string): Record<string, Json> {
  return { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: text } };
}
