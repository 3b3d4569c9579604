import { asCount, asList, asText, asTime, type Foreign } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import { type Cursor, type Event, type Happening, readRecords } from "../../contract/events.ts";
import { ownWords, spokenParts, tokensOf, toolResult, toolUse } from "../gemini/tools.ts";
import type { State } from "../../shared/event_shapes.ts";
import { limitStops } from "../../shared/limit_stops.ts";

const INJECTED = /^\s*<(system-reminder|task-notification|hook_context)/;

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  return readRecords(file, cursor, (record, state) => {
    const time = asTime(record.timestamp), id = asText(record.uuid) || undefined;
    const sidechain = record.isSidechain === true || file.name.startsWith("subagents/") || undefined;
    return happenings(record, state).map((happening) => Object.assign(happening, { time, id, sidechain }));
  });
}

function* happenings(record: Foreign, state: State): Generator<Happening> {
  const { type, message, cwd, gitBranch, version } = record, place = `${version} ${gitBranch}`;
  if (cwd && state.place !== place) {
    state.place = place;
    const optional = (value: unknown) => asText(value) || undefined;
    yield { kind: "context", folder: optional(cwd), branch: optional(gitBranch), version: optional(version) };
  }
  if (type === "system") yield* system(record.subtype, record.systemPayload, state);
  if (type === "assistant") yield* assistant(record);
  if (type === "tool_result") {
    const { callId, status, resultDisplay } = record.toolCallResult ?? {};
    yield* toolResult(callId ?? message.parts[0]?.functionResponse?.id, status, message.parts, resultDisplay);
  }
  // Records from before `provenance` have a subtype when they are not the user's.
  const typed = record.provenance ? record.provenance === "real_user" : !record.subtype;
  if (type === "user" && (typed || record.isSidechain)) {
    const text = asText(record.systemPayload?.displayText) || ownWords(spokenParts(message.parts), INJECTED);
    if (text) yield { kind: "prompt", text };
  }
}

function* assistant({ message, model: name, usageMetadata: usage }: Foreign): Generator<Happening> {
  const model = asText(name) || undefined, text = spokenParts(message?.parts).join("");
  if (text) yield { kind: "answer", text, model };
  for (const part of asList(message?.parts)) if (part?.functionCall) yield* toolUse(part.functionCall);
  if (!usage) return;
  // Some providers count reasoning within the answer's tokens and some beside them. The total holds for all.
  const output = asCount(usage.totalTokenCount - usage.promptTokenCount) ||
    asCount(usage.candidatesTokenCount) + asCount(usage.thoughtsTokenCount);
  yield { kind: "usage", model, tokens: tokensOf(usage.promptTokenCount, usage.cachedContentTokenCount, output) };
}

function* system(subtype: unknown, payload: Foreign, state: State): Generator<Happening> {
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
    }
  }
}
