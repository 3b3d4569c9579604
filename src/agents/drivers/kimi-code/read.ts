import { posix } from "node:path";
import { asCount, asList, asText, type Foreign } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import { contentText, type Cursor, type Event, type Happening, readRecords } from "../../contract/events.ts";
import { chatMessage, readWhole, type State, todoList, toolCall } from "../../shared/event_shapes.ts";
import { MAIN_WIRE } from "./layout.ts";
import { replacing } from "../../shared/edits.ts";

/** Most of a transcript's bytes, and all of them repeats or vendor text. */
const NOISE = /^\{"type":"(tools\.settled|tool_select\.|llm\.|changeNotifier\.)/;

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  if (file.role === "record") return readWhole(file, cursor, fromState);
  const sidechain = !file.name.endsWith(MAIN_WIRE) || undefined, agentFolder = posix.dirname(file.name);
  const translate = (record: Foreign, state: State) =>
    happenings(record, state, agentFolder).map((happening) => ({
      ...happening,
      time: asCount(record.time) || undefined,
      id: idOf(record),
      sidechain,
    }));
  return readRecords(file, cursor, translate, (line) => !NOISE.test(line.raw));
}

function* fromState({ title, isCustomTitle, environmentCwd, cwd }: Foreign): Generator<Happening> {
  if (asText(environmentCwd ?? cwd)) yield { kind: "context", folder: environmentCwd ?? cwd };
  if (asText(title)) yield { kind: "title", text: title, chosen: isCustomTitle === true };
}

/** A usage record has no id, but a fork or a copy keeps its time and counts. */
function idOf({ type, time, usage, event, promptId }: Foreign): string | undefined {
  if (type === "usage.record") return `${time}:${usage.inputOther}:${usage.output}`;
  return asText(event?.uuid ?? promptId) || undefined;
}

function* happenings(record: Foreign, state: State, agentFolder: string): Generator<Happening> {
  switch (record.type) {
    case "profile.bind":
      state.model = asText(record.modelAlias);
      return;
    case "turn.prompt":
    case "turn.steer": {
      const text = contentText(asList(record.input).filter((part) => !/hook/i.test(asText(part?.meta?.source))));
      const isTask = !agentFolder.endsWith("/main") && record.type === "turn.prompt";
      if (text && (record.origin?.kind === "user" || isTask)) yield { kind: "prompt", text };
      return;
    }
    case "context.append_message": {
      // A session taken over from another store has its answers in this form. The user's are repeats, or injected.
      const { role, content, toolCalls: tool_calls, toolCallId: tool_call_id } = record.message;
      if (role === "user") return;
      return yield* chatMessage({ role, content, tool_calls, tool_call_id }, /^(Bash|Shell)$/);
    }
    case "context.append_loop_event":
      return yield* loopEvent(record.event, state);
    case "file_history.tracked": {
      const path = asText(record.path), key = asText(record.entry?.key);
      return yield { kind: "backup", path, file: key ? `${agentFolder}/${key}` : null };
    }
    case "tools.update_store":
      if (record.key === "todo") yield todoList(record.value, "title");
      return;
    case "context.apply_compaction":
      return yield { kind: "compaction", text: asText(record.summary) };
    case "usage.record": {
      const { inputOther, output, inputCacheRead, inputCacheCreation } = record.usage;
      const tokens = {
        input: asCount(inputOther),
        output: asCount(output),
        cacheRead: asCount(inputCacheRead),
        cacheWrite: asCount(inputCacheCreation),
      };
      state.model = asText(record.model);
      return yield { kind: "usage", model: state.model || undefined, tokens };
    }
    case "turn.ended":
      if (/rate_limit|quota/.test(asText(record.error?.code))) {
        yield { kind: "limit", text: asText(record.error.message) };
      }
  }
}

function* loopEvent({ type, part, name, toolCallId, args, result }: Foreign, state: State): Generator<Happening> {
  if (type === "content.part" && part.type === "text" && asText(part.text)) {
    yield { kind: "answer", text: part.text, model: asText(state.model) || undefined };
  }
  if (type === "tool.result") {
    yield {
      kind: "output",
      callId: asText(toolCallId),
      text: contentText(result.output),
      failed: result.isError === true,
    };
  }
  if (type !== "tool.call") return;
  yield toolCall(name, toolCallId, args, /^Bash$/);
  const path = asText(args?.path);
  if (name === "Edit") {
    yield { kind: "edit", path, replacements: replacing(args?.old_string, args?.new_string, args?.replace_all) };
  }
  if (name === "Write") {
    yield { kind: "edit", path, after: args?.mode === "append" ? undefined : asText(args?.content) };
  }
  if (name === "Agent" || name === "AgentSwarm") {
    yield { kind: "subagent", text: asText(args?.description ?? args?.prompt) };
  }
}
