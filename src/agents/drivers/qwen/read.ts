import { asCount, asList, asText, asTime, type Foreign } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import type { Cursor, Event, EventBody } from "../../contract/events.ts";
import { contentImages, contentText, prompts } from "../../shared/event_shapes.ts";
import { type HeldRecords, nameSet, readRecords, type State, unknown } from "../../shared/read_records.ts";
import { ownWords, spokenParts, tokensOf, toolResult, toolUse } from "../gemini/tools.ts";
import { limitStops } from "../../shared/limit_stops.ts";

const INJECTED = /^\s*<(system-reminder|task-notification|hook_context)/;

/** Notes of Qwen's own that repeat other records, or hold the state of the program. */
const BOOKKEEPING = nameSet(`
  agent_bootstrap agent_launch_prompt agent_session_ready at_command attribution_snapshot background_task_completed
  branch_checkpoint goal_runtime goal_state goal_turn_end notification omni_recall parent_session realtime_message rewind
  session_artifact_event session_artifact_snapshot session_model session_source session_sources_snapshot slash_command
  turn_result user_text_elements`);

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  return readRecords(file, cursor, (record, state, held) => {
    const time = asTime(record.timestamp), id = asText(record.uuid) || undefined;
    const sidechain = record.isSidechain === true || file.name.startsWith("subagents/") || undefined;
    return eventBodies(record, state, held).map((body) => Object.assign(body, { time, id, sidechain }));
  });
}

function* eventBodies(record: Foreign, state: State, held: HeldRecords): Generator<EventBody> {
  const { type, cwd, gitBranch, version } = record, place = `${version} ${gitBranch}`;
  if (cwd && state.place !== place) {
    state.place = place;
    const optional = (value: unknown) => asText(value) || undefined;
    yield { kind: "context", folder: optional(cwd), branch: optional(gitBranch), version: optional(version) };
  }
  if (type === "system") yield* system(record.subtype, record.systemPayload, state);
  else if (type === "assistant") yield* assistant(record, held);
  else if (type === "tool_result") yield* result(record, held);
  else if (type === "user") yield* user(record);
  else yield unknown(type);
}

function* result({ message, toolCallResult }: Foreign, held: HeldRecords): Generator<EventBody> {
  const { callId, status, resultDisplay } = toolCallResult ?? {};
  const id = asText(callId ?? message.parts[0]?.functionResponse?.id);
  const calls = asList(held.take(id)?.record.message.parts).map((part) => part?.functionCall);
  yield* toolResult(calls.find((call) => call?.id === id) ?? { id }, status, message.parts, resultDisplay);
}

function* user({ message, provenance, subtype, isSidechain, systemPayload }: Foreign): Generator<EventBody> {
  // Records from before `provenance` have a subtype when they are not the user's, or were typed during a turn.
  const isTyped = provenance ? provenance === "real_user" : !subtype || subtype === "mid_turn_user_message";
  if (!isTyped && !isSidechain) return;
  yield* prompts(asText(systemPayload?.displayText) || ownWords(spokenParts(message.parts), INJECTED));
  yield* contentImages(message.parts);
}

function* assistant({ message, model: name, usageMetadata: usage }: Foreign, held: HeldRecords): Generator<EventBody> {
  const model = asText(name) || undefined;
  const parts = asList(message?.parts);
  const thoughts = parts.filter((part) => part?.thought);
  const text = spokenParts(parts).join("");
  if (thoughts.length > 0) yield { kind: "thinking", text: contentText(thoughts) };
  if (text) yield { kind: "answer", text, model };
  for (const call of parts.flatMap((part) => part?.functionCall ?? [])) {
    yield* toolUse(call);
    if (/^(write_file|replace|edit)$/.test(call.name)) held.hold(asText(call.id));
  }
  if (!usage) return;
  // Some providers count reasoning within the answer's tokens and some beside them. The total holds for all.
  const output = asCount(usage.totalTokenCount - usage.promptTokenCount) ||
    asCount(usage.candidatesTokenCount) + asCount(usage.thoughtsTokenCount);
  yield { kind: "usage", model, tokens: tokensOf(usage.promptTokenCount, usage.cachedContentTokenCount, output) };
}

function* system(subtype: unknown, payload: Foreign, state: State): Generator<EventBody> {
  switch (subtype) {
    case "custom_title":
      return yield { kind: "title", text: asText(payload.customTitle), chosen: payload.titleSource !== "auto" };
    case "chat_compression":
      return yield { kind: "compaction", text: spokenParts(payload.compressedHistory?.[0]?.parts).join("\n") };
    case "ui_telemetry": {
      const { "event.name": name, status_code, error_message, error } = payload.uiEvent;
      if (name !== "qwen-code.api_error") return;
      const text = asText(error_message ?? error);
      return yield* status_code === 429 ? [{ kind: "limit" as const, text }] : limitStops(text);
    }
    case "file_history_snapshot": {
      // Every snapshot lists every file so far. A first version is what the file held before the session changed it.
      const since = asCount(state.backedUp);
      const backups = asList(payload.snapshots).flatMap((one) => Object.entries<Foreign>(one.trackedFileBackups ?? {}));
      for (const [path, { backupFileName: name, version, backupTime }] of backups) {
        const time = asTime(backupTime) ?? 0;
        if (version !== 1 || time <= since) continue;
        state.backedUp = Math.max(asCount(state.backedUp), time);
        yield { kind: "backup", path, file: name ? `file-history/${name}` : null };
      }
      return;
    }
    default:
      if (!BOOKKEEPING.has(subtype)) yield unknown("system", subtype);
  }
}
