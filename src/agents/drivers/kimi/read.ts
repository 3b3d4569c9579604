import { asCount, asList, asText, type Foreign, parseObject } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import { contentText, type Cursor, type Event, type Happening, readRecords } from "../../contract/events.ts";
import { chatMessage, readWhole, todoList, toolCall, type Unplaced } from "../../shared/event_shapes.ts";
import { WIRE } from "./layout.ts";
import { replacing } from "../../shared/edits.ts";

const INJECTED = /<(system|system-reminder)>.*?<\/\1>/gs;
const SHELLS = /^(Shell|Bash)$/;

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  if (file.role === "record") return readWhole(file, cursor, fromState);
  if (!file.name.endsWith(WIRE)) {
    return readRecords(file, cursor, (message) => chatMessage(message, SHELLS, INJECTED));
  }
  return readRecords(file, cursor, ({ timestamp, message }) => {
    const time = Math.round(asCount(timestamp) * 1000) || undefined;
    return happenings(message ?? {}).map((happening) => ({ ...happening, time }));
  });
}

function* fromState({ custom_title, title_generated, todos }: Foreign): Generator<Happening> {
  if (asText(custom_title)) yield { kind: "title", text: custom_title, chosen: !title_generated };
  if (asList(todos).length > 0) yield todoList(todos, "title");
}

function* happenings({ type, payload }: Foreign): Generator<Unplaced> {
  switch (type) {
    case "TurnBegin":
    case "SteerInput":
      return yield { kind: "prompt", text: contentText(payload.user_input) };
    case "ContentPart":
      if (payload.type === "text") yield { kind: "answer", text: asText(payload.text) };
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
      for (const block of is_error ? [] : asList(display)) {
        if (block.type === "todo") yield todoList(block.items, "title");
        if (block.type !== "diff") continue;
        const replacements = block.is_summary ? undefined : replacing(block.old_text, block.new_text);
        yield { kind: "edit", path: asText(block.path), replacements };
      }
      return;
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
      for (const happening of happenings(payload.event)) yield { ...happening, sidechain: true };
  }
}
