// The entries of a pi session as events. omp and Aethon store the same entries.
import { asCount, asList, asText, asTime, type Foreign } from "../../../base/json.ts";
import type { Source } from "../../../base/source.ts";
import { limitStops } from "../../shared/limit_stops.ts";
import type { Cursor, Edit, Event, EventBody } from "../../contract/events.ts";
import { diffReplacements, recordedText, replacing } from "../../shared/edits.ts";
import { contentImages, contentText, prompts, todoStatus, toolCall } from "../../shared/event_shapes.ts";
import {
  type HeldRecords,
  nameSet,
  readRecords,
  type State,
  unknown,
  type Unplaced,
} from "../../shared/read_records.ts";

/** A skill that the user calls by name is stored as its whole text, and then what the user typed. */
const SKILL = /^<skill name="([^"]*)"[^]*?\n<\/skill>\s*/;

/** Entries and roles that are injected, or hold the state of the program. Some have a title or a count of tokens. */
const BOOKKEEPING = nameSet(`
  archive branch_summary compaction context_edit credential_pin custom custom_message label mcp_tool_selection
  mode_change model_change model_usage reset_boundary service_tier_change session session_info session_init
  thinking_level_change title title_change ttsr_injection usage`);
const INJECTED_ROLES = nameSet("branchSummary compactionSummary custom developer fileMention hookMessage system");

/** The events of JSONL entries, those of abandoned branches too. */
export function readEntries(file: Source, cursor: Cursor, { sidechain = false } = {}): Iterable<Event> {
  if (sidechain) cursor.state = { ...cursor.state, sidechain };
  return readRecords(
    file,
    cursor,
    (entry, state, held) =>
      translateEntry(entry, state, held).map((event) => sidechain ? { ...event, sidechain } : event),
  );
}

function translateEntry(entry: Foreign, state: State, held: HeldRecords): Unplaced[] {
  const time = asTime(entry.timestamp);
  // An entry's own id has only eight digits, too few to be unique among all sessions.
  const id = asText(entry.id) ? `${entry.id}@${time}` : undefined;
  return eventBodies(entry, state, held).map((body) => Object.assign(body, { time, id })).toArray();
}

function* eventBodies(entry: Foreign, state: State, held: HeldRecords): Generator<Unplaced> {
  if (entry.type === "message") return yield* message(entry.message, state, held);
  if (!BOOKKEEPING.has(entry.type)) yield unknown(entry.type);
  // omp records a skill that the user calls by name as a message of its own kind.
  if (entry.customType === "skill-prompt" && entry.attribution === "user" && entry.details?.name) {
    yield { kind: "prompt", text: `/skill:${entry.details.name} ${asText(entry.details.args)}`.trim() };
  }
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
  yield* usage(entry.usage, entry.model ?? state.model, entry.provider);
}

function* usage(counts: Foreign, model: unknown, provider: unknown): Generator<EventBody> {
  const [input, output, cacheRead, cacheWrite] = ["input", "output", "cacheRead", "cacheWrite"]
    .map((name) => asCount(counts?.[name]));
  if (input + output + cacheRead + cacheWrite === 0) return;
  yield {
    kind: "usage",
    model: asText(model) || undefined,
    provider: asText(provider) || undefined,
    tokens: { input, output, cacheRead, cacheWrite },
    cacheWriteHour: asCount(counts.cacheWrite1h ?? counts.cttl?.ephemeral1h) || undefined,
  };
}

function* message(message: Foreign, state: State, held: HeldRecords): Generator<Unplaced> {
  switch (message.role) {
    case "user": {
      const text = contentText(message.content).replace(SKILL, "/skill:$1 ");
      const injected = message.synthetic || (message.attribution === "agent" && !state.sidechain);
      if (!injected) yield* [...prompts(text), ...contentImages(message.content)];
      return;
    }
    case "assistant":
      return yield* assistant(message, state, held);
    case "toolResult":
      return yield* toolResult(message, held);
    case "bashExecution":
    case "pythonExecution": {
      const shell = message.role === "bashExecution";
      yield { kind: "call", tool: shell ? "bash" : "python", text: asText(message.command ?? message.code), shell };
      return yield { kind: "output", text: asText(message.output), failed: Boolean(message.exitCode) };
    }
    default:
      if (!INJECTED_ROLES.has(message.role)) yield unknown("message", message.role);
  }
}

function* assistant(message: Foreign, state: State, held: HeldRecords): Generator<EventBody> {
  const model = state.model = asText(message.model) || undefined;
  for (const block of asList(message.content)) {
    if (block?.type === "text" && asText(block.text)) yield { kind: "answer", text: block.text, model };
    if (/^(thinking|redactedThinking)$/.test(block?.type)) yield { kind: "thinking", text: asText(block.thinking) };
    if (block?.type !== "toolCall") continue;
    const tool = asText(block.name), callId = asText(block.id), input = block.arguments ?? {};
    yield toolCall(tool, callId, input, /^(bash|powershell)$/);
    if (tool === "write" || tool === "edit") held.hold(callId);
    if (tool === "task" || tool === "subagent") {
      for (const task of Array.isArray(input.tasks) ? input.tasks : [input]) {
        yield { kind: "subagent", text: asText(task?.description ?? task?.task ?? task?.assignment) };
      }
    }
  }
  if (message.stopReason === "error") yield* limitStops(asText(message.errorMessage));
  yield* usage(message.usage, model, message.provider);
}

function* toolResult(result: Foreign, held: HeldRecords): Generator<Unplaced> {
  const { toolName, content, details, isError } = result;
  const callId = asText(result.toolCallId);
  yield { kind: "output", callId, text: contentText(content), failed: isError === true };
  yield* contentImages(content, callId);
  const called = held.take(callId);
  if (isError) return;
  if (Array.isArray(details?.phases)) yield phasedTodos(details.phases);
  const call = asList(called?.record.message.content).find((block) => block?.id === callId);
  for (const edit of editsOf(call?.name ?? toolName, call?.arguments ?? {}, details ?? {})) {
    yield { ...edit, callId, offset: called?.offset };
  }
}

function phasedTodos(phases: Foreign[]): EventBody {
  const items = phases.flatMap((phase) => asList(phase?.tasks)).map(({ content, status }) => ({
    text: asText(content),
    status: todoStatus(status === "abandoned" ? "cancelled" : status),
  }));
  return { kind: "todos", items };
}

function* editsOf(tool: unknown, input: Foreign, details: Foreign): Generator<Edit> {
  if (tool === "write" && asText(input.path)) yield { kind: "edit", path: input.path, after: asText(input.content) };
  for (const change of tool === "edit" ? asList(details.perFileResults ?? [details]) : []) {
    const path = asText(change.path ?? input.path ?? /^\+\+\+ (.+)/m.exec(asText(change.patch))?.[1]);
    if (!path || change.isError) continue;
    const given = asList(input.edits ?? [input]).flatMap((one) => replacing(one?.oldText, one?.newText));
    yield {
      kind: "edit",
      path: asText(change.move) || path,
      renamedFrom: asText(change.move) ? asText(change.sourcePath) || path : undefined,
      before: change.op === "create" ? null : recordedText(change.oldText),
      after: change.op === "delete" ? null : recordedText(change.newText),
      replacements: diffReplacements(change.patch ?? change.diff) ?? (given.length > 0 ? given : undefined),
    };
  }
}
