import { asList, asText, type Foreign } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import { contentText, type Cursor, type Event, type Happening, readRecords } from "../../contract/events.ts";
import { readWhole, todoList, toolCall } from "../../shared/event_shapes.ts";
import { SUMMARY } from "./layout.ts";
import { replacing } from "../../shared/edits.ts";

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  if (file.name === SUMMARY) {
    const isNamed = (title: unknown) => asText(title) && title !== "New Agent";
    return readWhole(file, cursor, ({ title }) => isNamed(title) ? [{ kind: "title", text: title }] : []);
  }
  const sidechain = file.name.includes("/subagents/") || undefined;
  return readRecords(file, cursor, (record) => happenings(record).map((happening) => ({ ...happening, sidechain })));
}

/** Transcripts and the database's messages differ only in some names. */
function* happenings(record: Foreign): Generator<Happening> {
  const { content } = record.message ?? record;
  if (record.role === "user") {
    const all = contentText(content), queries = [...all.matchAll(/<user_query>(.*?)<\/user_query>/gs)];
    const text = queries.length > 0 || /^\s*<\w+>/.test(all)
      ? queries.map(([, query]) => query.trim()).join("\n")
      : all;
    if (text) yield { kind: "prompt", text };
  }
  for (const block of typeof content === "string" ? [{ type: "text", text: content }] : asList(content)) {
    if (block.type === "text" && record.role === "assistant") yield { kind: "answer", text: asText(block.text) };
    if (/^tool(_use|-call)$/.test(block.type)) {
      yield* toolUse(block.name ?? block.toolName, block.id ?? block.toolCallId, block.input ?? block.args ?? {});
    }
    if (/^tool[_-]result$/.test(block.type)) {
      const callId = asText(block.tool_use_id ?? block.toolCallId);
      yield { kind: "output", callId, text: contentText(block.content ?? block.result) };
    }
  }
}

function* toolUse(name: string, id: unknown, input: Foreign): Generator<Happening> {
  yield toolCall(name, id, input, /^(Shell|run_terminal_cmd)$/);
  const path = asText(input.path);
  if (name === "Write") yield { kind: "edit", path, after: asText(input.contents) };
  if (name === "Delete") yield { kind: "edit", path, after: null };
  if (name === "StrReplace") {
    yield { kind: "edit", path, replacements: replacing(input.old_string, input.new_string, input.replace_all) };
  }
  if (name === "Task") yield { kind: "subagent", text: asText(input.description) };
  // A merging call names only the items that change, so it is not the whole list.
  if (name === "TodoWrite" && !input.merge) yield todoList(input.todos, "content");
}
