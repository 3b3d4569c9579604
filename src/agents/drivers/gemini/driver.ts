import { asList } from "../../../base/json.ts";
import type { Driver, LiveSession } from "../../contract/agent.ts";
import { lastRecord, processesOf, withGuessedStates } from "../../shared/running.ts";
import { commandLine } from "./command.ts";
import { type GeminiSession, type GeminiState, history } from "./history.ts";
import { hashName, Slugs } from "./layout.ts";
import { read } from "./read.ts";

export const driver: Driver<GeminiSession, GeminiState> = {
  history,
  read,
  // Gemini would send the prompt without the history, and write the turn to a file that its next start deletes.
  command: (intent) => intent.do === "resume" && intent.prompt ? undefined : commandLine("gemini", intent),
  keys: (store, folder) => [new Slugs(store).of(folder) ?? [], hashName(folder)].flat(),
  live: (store, { sessions }) => withGuessedStates(processesOf(store, "gemini"), sessions, stateOf),
  freshId: () => crypto.randomUUID(),
  relink: async (...args) => (await import("./relink.ts")).relink(...args),
  remove: async (_store, ...args) => (await import("./relink.ts")).remove(...args),
  pack: async (_store, _history, chosen) => (await import("./pack.ts")).pack(chosen),
  unpack: async (...args) => (await import("./pack.ts")).unpack(...args),
};

/** A tool call without a result looks the same whether it runs or waits for approval. */
function stateOf({ versions: [{ path }] }: GeminiSession): LiveSession["state"] {
  const { type, content, toolCalls } = lastRecord(path, ({ type }) => type) ?? {};
  if (type === "user") return "working";
  return type === "gemini" && content && asList(toolCalls).length === 0 ? "idle" : "unknown";
}
