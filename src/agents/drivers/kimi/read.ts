import { asCount, asList, asText, type Foreign, parseObject } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import type { Cursor, Event, EventBody } from "../../contract/events.ts";
import { replacing } from "../../shared/edits.ts";
import { chatMessage, contentImages, contentText, prompts, todoList, toolCall } from "../../shared/event_shapes.ts";
import { nameSet, readRecords, readWhole, unknown, type Unplaced } from "../../shared/read_records.ts";
import { WIRE } from "./layout.ts";

const INJECTED = /<(system|system-reminder)>.*?<\/\1>/gs;
const SHELLS = /^(Shell|Bash)$/;

/** Messages that repeat others, or hold the state of the program. */
const BOOKKEEPING = nameSet(`
  ApprovalRequest BtwBegin BtwEnd CompactionBegin HookRequest HookResolved HookTriggered MCPLoadingBegin MCPLoadingEnd
  Notification QuestionRequest StepBegin StepInterrupted StepRetry ToolCallPart ToolCallRequest TurnEnd`);

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  if (file.role === "record") return readWhole(file, cursor, fromState);
  if (!file.name.endsWith(WIRE)) {
    return readRecords(file, cursor, (message) => chatMessage(message, SHELLS, INJECTED));
  }
  return readRecords(file, cursor, ({ type, timestamp, message }) => {
    if (type === "metadata") return [];
    const time = Math.round(asCount(timestamp) * 1000) || undefined;
    return eventBodies(message ?? {}).map((body) => ({ ...body, time }));
  });
}

function* fromState({ custom_title, title_generated, todos }: Foreign): Generator<EventBody> {
  if (asText(custom_title)) yield { kind: "title", text: custom_title, chosen: !title_generated };
  if (asList(todos).length > 0) yield todoList(todos, "title");
}

function* eventBodies({ type, payload }: Foreign): Generator<Unplaced> {
  switch (type) {
    case "TurnBegin":
    case "SteerInput":
      return yield* [...prompts(contentText(payload.user_input)), ...contentImages(payload.user_input)];
    case "ApprovalResponse":
    case "ApprovalRequestResolved":
      return yield* prompts(asText(payload.feedback));
    case "PlanDisplay":
      return yield { kind: "answer", text: asText(payload.content) };
    case "ContentPart":
      if (payload.type === "text") yield { kind: "answer", text: asText(payload.text) };
      if (payload.type === "think") yield { kind: "thinking", text: asText(payload.think) };
      return;
    case "ToolCall": {
      const { name, arguments: input } = payload.function;
      yield toolCall(name, payload.id, input, SHELLS);
      if (name === "Agent" || name === "Task") {
        yield { kind: "subagent", text: asText(parseObject(input)?.description) };
      }
      return;
    }
    case "ToolResult": {
      const { output, message, is_error, display } = payload.return_value;
      const text = contentText(output) || asText(message);
      yield { kind: "output", callId: asText(payload.tool_call_id), text, failed: is_error === true };
      yield* contentImages(output, asText(payload.tool_call_id));
      return yield* is_error ? [] : shownEvents(asList(display));
    }
    case "CompactionEnd":
      return yield { kind: "compaction", text: "" };
    case "StatusUpdate": {
      if (!payload.token_usage) return;
      const { input_other, output, input_cache_read, input_cache_creation } = payload.token_usage;
      const [input, written, cacheRead, cacheWrite] = [input_other, output, input_cache_read, input_cache_creation].map(
        asCount,
      );
      const id = asText(payload.message_id) || undefined;
      return yield { kind: "usage", id, tokens: { input, output: written, cacheRead, cacheWrite } };
    }
    case "SubagentEvent":
      for (const body of eventBodies(payload.event)) yield { ...body, sidechain: true };
      return;
    default:
      if (!BOOKKEEPING.has(type)) yield unknown(type);
  }
}

/** One call shows a block for each changed passage of its file. */
function* shownEvents(blocks: Foreign[]): Generator<EventBody> {
  for (const block of blocks) if (block.type === "todo") yield todoList(block.items, "title");
  for (
    const [path, passages] of Map.groupBy(blocks.filter(({ type }) => type === "diff"), ({ path }) => asText(path))
  ) {
    const isWhole = passages.every(({ is_summary }) => !is_summary);
    const replacements = passages.flatMap(({ old_text, new_text }) => replacing(old_text, new_text));
    yield { kind: "edit", path, replacements: isWhole ? replacements : undefined };
  }
}
