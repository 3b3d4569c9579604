import type { Event } from "../../agents/contract/events.ts";

/** Where in a session some text stands. */
export type Role = Exclude<Event["kind"], "call"> | "command" | "tool";

/** The conversation, which ranks first, or all else. Each has a full-text table of its name. */
export const TIERS = ["talk", "tools"] as const;
export type Tier = (typeof TIERS)[number];

/** The kinds of event that the ledger keeps. Of tool calls and their output it has only the words. */
export const KEPT = [
  "prompt",
  "answer",
  "compaction",
  "title",
  "otherTitle",
  "edit",
  "todos",
  "limit",
  "subagent",
  "context",
  "unknown",
] as const;

export function roleOf(event: Event): Role {
  return event.kind === "call" ? event.shell ? "command" : "tool" : event.kind;
}

/** Where an event's text is searched, if at all. What subagents say counts as tool noise. */
export function tierOf({ kind, sidechain }: Pick<Event, "kind" | "sidechain">): Tier | undefined {
  if (kind === "call" || kind === "output") return "tools";
  if (kind === "prompt" || kind === "answer" || kind === "compaction") return sidechain ? "tools" : "talk";
  return kind === "title" ? "talk" : undefined;
}
