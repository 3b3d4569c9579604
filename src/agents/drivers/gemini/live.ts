import { asList } from "../../../base/json.ts";
import type { LiveSession, Store } from "../../contract/agent.ts";
import { lastRecord, processesOf, withGuessedStates } from "../../shared/running.ts";
import type { GeminiHistory, GeminiSession } from "./history.ts";

export function live(store: Store, { sessions }: GeminiHistory, programs: readonly string[]): LiveSession[] {
  return withGuessedStates(processesOf(store, ...programs), sessions, stateOf);
}

/** A tool call without a result looks the same whether it runs or waits for approval. */
function stateOf({ versions: [{ path }] }: GeminiSession): LiveSession["state"] {
  const { type, content, toolCalls } = lastRecord(path, ({ type }) => type) ?? {};
  if (type === "user") return "working";
  return type === "gemini" && content && asList(toolCalls).length === 0 ? "idle" : "unknown";
}
