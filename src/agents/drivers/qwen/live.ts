import { join } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { list, readText } from "../../../base/files.ts";
import { asList, asText, parseObject } from "../../../base/json.ts";
import type { LiveSession, Store } from "../../contract/agent.ts";
import { lastRecord, type LiveDetail, processesOf, unidentified, writerOf } from "../../shared/running.ts";
import { besideTranscript, type QwenHistory, type QwenSession } from "./history.ts";
import { inHome } from "./layout.ts";

export function live(store: Store, { sessions }: QwenHistory, programs: readonly string[]): LiveDetail[] {
  const registry = inHome(store, "sessions"), accountedFor = new Set<number>();
  const registered = list(registry).flatMap(({ name }): LiveDetail[] => {
    const { pid, startedAt, procStart, sessionId, cwd } = parseObject(attempt(() => readText(join(registry, name)))) ??
      {};
    let process = writerOf(store, { pid, startedAt, startTicks: asText(procStart).split(":").at(-1) });
    if (!process) return [];
    // A session is the innermost of three processes.
    for (; process && !accountedFor.has(process.pid); process = store.platform.processes.get(process.parent)) {
      accountedFor.add(process.pid);
    }
    const session = sessions.find(({ id }) => id === sessionId);
    const state = session ? attempt(() => stateOf(session)) ?? "unknown" : "idle";
    return [{
      session: asText(sessionId) || undefined,
      folder: asText(cwd),
      pid,
      state,
      log: session && besideTranscript(session),
    }];
  });
  // Headless runs and earlier releases do not register.
  return [...registered, ...unidentified(processesOf(store, ...programs).filter(({ pid }) => !accountedFor.has(pid)))];
}

/** A tool call without a result looks the same whether it runs or waits for approval. */
function stateOf(session: QwenSession): LiveSession["state"] {
  const last = lastRecord(besideTranscript(session), ({ type }) => type !== "system");
  if (!last || asList(last.message?.parts).some((part) => part?.functionCall)) return "unknown";
  if (last.toolCallResult?.status === "cancelled") return "idle";
  return last.type === "assistant" ? "idle" : "working";
}
