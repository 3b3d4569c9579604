import { asList, asText, type Foreign } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import type { Cursor, Event, EventBody } from "../../contract/events.ts";
import { patchEdits, replacing } from "../../shared/edits.ts";
import { argumentText, contentImages, contentText, prompts, todoList, toolCall } from "../../shared/event_shapes.ts";
import { readRecords, readWhole, unknown } from "../../shared/read_records.ts";
import { SUMMARY } from "./layout.ts";

const BLOCKS = /^(text|image|file|(redacted[_-])?(reasoning|thinking)|tool(_use|-call|[_-]result))$/;

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  if (file.name === SUMMARY) {
    const isNamed = (title: unknown) => asText(title) && title !== "New Agent";
    return readWhole(file, cursor, ({ title }) => isNamed(title) ? [{ kind: "title", text: title }] : []);
  }
  const sidechain = file.name.includes("/subagents/") || undefined;
  return readRecords(file, cursor, (record) => eventBodies(record).map((body) => ({ ...body, sidechain })));
}

/** Transcripts and the database's messages differ only in some names. */
function* eventBodies(record: Foreign): Generator<EventBody> {
  const { content } = record.message ?? record;
  if (!record.role) return yield* /^(turn_ended|metadata|error)$/.test(record.type) ? [] : [unknown(record.type)];
  if (record.role === "user") {
    const all = contentText(content), queries = [...all.matchAll(/<user_query>(.*?)<\/user_query>/gs)];
    const text = queries.length > 0 || /^\s*<\w+>/.test(all)
      ? queries.map(([, query]) => query.trim()).join("\n")
      : all;
    yield* [...prompts(text), ...contentImages(content)];
  }
  for (const block of typeof content === "string" ? [{ type: "text", text: content }] : asList(content)) {
    if (block.type === "text" && record.role === "assistant") yield* answer(asText(block.text));
    if (/^(redacted[_-])?(reasoning|thinking)$/.test(block.type)) {
      yield { kind: "thinking", text: asText(block.text ?? block.thinking) };
    }
    if (!BLOCKS.test(block.type)) yield unknown(record.role, block.type);
    if (/^tool(_use|-call)$/.test(block.type)) {
      yield* toolUse(block.name ?? block.toolName, block.id ?? block.toolCallId, block.input ?? block.args ?? {});
    }
    if (/^tool[_-]result$/.test(block.type)) {
      const callId = asText(block.tool_use_id ?? block.toolCallId);
      yield { kind: "output", callId, text: contentText(block.content ?? block.result) };
    }
  }
}

/** A transcript has a mark in the place of the model's thinking. */
function* answer(text: string): Generator<EventBody> {
  const said = text.replace(/\s*\[REDACTED\]$/, "");
  if (said !== text) yield { kind: "thinking", text: "" };
  if (said) yield { kind: "answer", text: said };
}

/** A transcript has no results, so an edit that failed cannot be told from one that was made. */
function* toolUse(name: string, id: unknown, input: Foreign): Generator<EventBody> {
  yield toolCall(name, id, input, /^(Shell|run_terminal_cmd)$/);
  const path = asText(input.path);
  if (name === "Write") yield { kind: "edit", path, after: asText(input.contents) };
  if (name === "Delete") yield { kind: "edit", path, after: null };
  if (name === "StrReplace") {
    yield { kind: "edit", path, replacements: replacing(input.old_string, input.new_string, input.replace_all) };
  }
  if (name === "ApplyPatch") yield* patchEdits(argumentText(input));
  if (name === "CreatePlan" && asText(input.plan)) yield { kind: "answer", text: input.plan };
  if (name === "Task") yield { kind: "subagent", text: asText(input.description) };
  // A merging call names only the items that change, so it is not the whole list.
  if (name === "TodoWrite" && !input.merge) yield todoList(input.todos, "content");
}
