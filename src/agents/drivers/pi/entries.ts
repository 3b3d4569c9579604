// The entries of a pi session as events. omp and Aethon store the same entries.
import { asCount, asList, asText, asTime, type Foreign } from "../../../base/json.ts";
import type { Source } from "../../../base/source.ts";
import {
  contentText,
  type Cursor,
  type Event,
  type Happening,
  readRecords,
  todoStatus,
} from "../../contract/events.ts";
import { type State, toolCall, type Unplaced } from "../../shared/event_shapes.ts";
import { limitStops } from "../../shared/limit_stops.ts";
import { diffReplacements } from "../../shared/edits.ts";

/** A skill that the user calls by name is stored as its whole text, and then what the user typed. */
const SKILL = /^<skill name="([^"]*)"[^]*?\n<\/skill>\s*/;

/** The events of JSONL entries, those of abandoned branches too. */
export function readEntries(file: Source, cursor: Cursor, { sidechain = false } = {}): Iterable<Event> {
  if (sidechain) cursor.state = { ...cursor.state, sidechain };
  return readRecords(
    file,
    cursor,
    (entry, state) => translateEntry(entry, state).map((event) => sidechain ? { ...event, sidechain } : event),
  );
}

function translateEntry(entry: Foreign, state: State): Unplaced[] {
  const time = asTime(entry.timestamp);
  // An entry's own id has only eight digits, too few to be unique among all sessions.
  const id = asText(entry.id) ? `${entry.id}@${time}` : undefined;
  return happenings(entry, state).map((happening) => Object.assign(happening, { time, id })).toArray();
}

function* happenings(entry: Foreign, state: State): Generator<Happening> {
  if (entry.type === "message") return yield* message(entry.message, state);
  if (entry.type === "session") yield { kind: "context", folder: asText(entry.cwd) || undefined };
  if (entry.type === "session_info" && asText(entry.name)) yield { kind: "title", text: entry.name, chosen: true };
  // omp's first line has the current title, so the header's counts only in a file without that line.
  if (asText(entry.title) && /^(title|title_change|session)$/.test(entry.type)) {
    const chosen = (entry.source ?? entry.titleSource) === "user" || undefined;
    if (entry.type !== "session" || !state.titled) yield { kind: "title", text: entry.title, chosen };
    state.titled = true;
  }
  if (entry.type === "compaction" || entry.type === "branch_summary") {
    yield { kind: "compaction", text: asText(entry.summary) };
  }
  yield* usage(entry.usage, entry.model ?? state.model);
}

function* usage(counts: Foreign, model: unknown): Generator<Happening> {
  const [input, output, cacheRead, cacheWrite] = ["input", "output", "cacheRead", "cacheWrite"]
    .map((name) => asCount(counts?.[name]));
  if (input + output + cacheRead + cacheWrite === 0) return;
  yield { kind: "usage", model: asText(model) || undefined, tokens: { input, output, cacheRead, cacheWrite } };
}

function* message(message: Foreign, state: State): Generator<Happening> {
  switch (message.role) {
    case "user": {
      const text = contentText(message.content).replace(SKILL, "/skill:$1 ");
      const injected = message.synthetic || (message.attribution === "agent" && !state.sidechain);
      if (text && !injected) yield { kind: "prompt", text };
      return;
    }
    case "assistant":
      return yield* assistant(message, state);
    case "toolResult":
      return yield* toolResult(message, state);
    case "bashExecution":
    case "pythonExecution": {
      const shell = message.role === "bashExecution";
      yield { kind: "call", tool: shell ? "bash" : "python", text: asText(message.command ?? message.code), shell };
      yield { kind: "output", text: asText(message.output), failed: Boolean(message.exitCode) };
    }
  }
}

function* assistant(message: Foreign, state: State): Generator<Happening> {
  const model = state.model = asText(message.model) || undefined;
  const editing: Record<string, string> = state.editing = {};
  for (const block of asList(message.content)) {
    if (block?.type === "text" && asText(block.text)) yield { kind: "answer", text: block.text, model };
    if (block?.type !== "toolCall") continue;
    const tool = asText(block.name), callId = asText(block.id), input = block.arguments ?? {};
    const path = asText(input.path);
    yield toolCall(tool, callId, input, /^(bash|powershell)$/);
    // Only the call has the new content, and only the result the diff.
    if (path && tool === "write") yield { kind: "edit", path, after: asText(input.content) };
    if (path && tool === "edit") editing[callId] = path;
    if (tool === "task" || tool === "subagent") {
      for (const task of Array.isArray(input.tasks) ? input.tasks : [input]) {
        yield { kind: "subagent", text: asText(task?.description ?? task?.task ?? task?.assignment) };
      }
    }
  }
  if (message.stopReason === "error") yield* limitStops(asText(message.errorMessage));
  yield* usage(message.usage, model);
}

function* toolResult({ toolCallId, toolName, content, details, isError }: Foreign, state: State): Generator<Happening> {
  const callId = asText(toolCallId), optional = (value: unknown) => typeof value === "string" ? value : undefined;
  yield { kind: "output", callId, text: contentText(content), failed: isError === true };
  if (isError || !details) return;
  if (Array.isArray(details.phases)) {
    const items = asList(details.phases).flatMap((phase) => asList(phase?.tasks)).map(({ content, status }) => ({
      text: asText(content),
      status: todoStatus(status === "abandoned" ? "cancelled" : status),
    }));
    yield { kind: "todos", items };
  }
  for (const change of toolName === "edit" ? asList(details.perFileResults ?? [details]) : []) {
    const path = asText(
      change.path ?? /^\+\+\+ (.+)/m.exec(asText(change.patch))?.[1] ?? (state.editing as Foreign)?.[callId],
    );
    if (!path || change.isError) continue;
    const before = change.op === "create" ? null : optional(change.oldText);
    yield {
      kind: "edit",
      path,
      before,
      after: optional(change.newText),
      replacements: diffReplacements(change.patch ?? change.diff),
    };
  }
}
