import { posix } from "node:path";
import { asCount, asList, asText, type Foreign } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import type { Cursor, Event, EventBody } from "../../contract/events.ts";
import { replacing } from "../../shared/edits.ts";
import { chatMessage, contentImages, contentText, prompts, todoList, toolCall } from "../../shared/event_shapes.ts";
import {
  type HeldRecords,
  nameSet,
  readRecords,
  readWhole,
  type State,
  unknown,
  type Unplaced,
} from "../../shared/read_records.ts";
import { MAIN_WIRE } from "./layout.ts";

/** Most of a transcript's bytes, and all of them repeats or vendor text. */
const NOISE = /^\{"type":"(tools\.settled|tool_select\.|llm\.|changeNotifier\.)/;

/** Records that repeat others, or hold the state of the program. Most are known by the name before their dot. */
const BOOKKEEPING = nameSet(`
  auto_review changeNotifier config context.clear context.undo context.undone cron environment file_history.checkpoint
  forked full_compaction goal interaction interruptionReminder llm mcp metadata permission plan plan_mode plugin prompt
  swarm_mode task tool_select tools tower_mode turn.cancel`);

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  if (file.role === "record") return readWhole(file, cursor, fromState);
  const sidechain = !file.name.endsWith(MAIN_WIRE) || undefined, agentFolder = posix.dirname(file.name);
  const translate = (record: Foreign, state: State, held: HeldRecords) =>
    eventBodies(record, state, held, agentFolder).map((body) => ({
      ...body,
      time: asCount(record.time) || undefined,
      id: idOf(record),
      sidechain,
    }));
  return readRecords(file, cursor, translate, (line) => !NOISE.test(line.raw));
}

function* fromState({ title, isCustomTitle, environmentCwd, cwd }: Foreign): Generator<EventBody> {
  if (asText(environmentCwd ?? cwd)) yield { kind: "context", folder: environmentCwd ?? cwd };
  if (asText(title)) yield { kind: "title", text: title, chosen: isCustomTitle === true };
}

/** A usage record has no id, but a fork or a copy keeps its time and counts. */
function idOf({ type, time, usage, event, promptId }: Foreign): string | undefined {
  if (type === "usage.record") return `${time}:${usage.inputOther}:${usage.output}`;
  return asText(event?.uuid ?? promptId) || undefined;
}

function* eventBodies(record: Foreign, state: State, held: HeldRecords, agentFolder: string): Generator<Unplaced> {
  switch (record.type) {
    case "profile.bind":
      state.model = asText(record.modelAlias);
      return;
    case "turn.prompt":
    case "turn.steer": {
      const text = contentText(asList(record.input).filter((part) => !/hook/i.test(asText(part?.meta?.source))));
      const isTask = !agentFolder.endsWith("/main") && record.type === "turn.prompt";
      const isTyped = record.origin?.kind === "user" || isTask;
      return yield* isTyped ? [...prompts(text), ...contentImages(record.input)] : prompts(typedCommand(record.origin));
    }
    case "permission.record_approval_result":
      return yield* prompts(asText(record.result?.feedback));
    case "context.append_message": {
      // A session taken over from another store has its answers in this form. The user's are repeats, or injected.
      const { role, content, toolCalls: tool_calls, toolCallId: tool_call_id } = record.message;
      if (role === "user") return;
      return yield* chatMessage({ role, content, tool_calls, tool_call_id }, /^(Bash|Shell)$/);
    }
    case "context.append_loop_event":
      return yield* loopEvent(record.event, state, held);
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
      return;
    default:
      if (!BOOKKEEPING.has(record.type) && !BOOKKEEPING.has(record.type.split(".")[0])) yield unknown(record.type);
  }
}

/** A skill or a plugin's command is recorded as the text that it stands for. */
function typedCommand(origin: Foreign): string {
  if (origin?.trigger !== "user-slash") return "";
  const name = origin.skillName ? `skill:${origin.skillName}` : `${origin.pluginId}:${origin.commandName}`;
  return `/${name} ${asText(origin.skillArgs ?? origin.commandArgs)}`.trim();
}

function* loopEvent(event: Foreign, state: State, held: HeldRecords): Generator<Unplaced> {
  const { type, part, name, args } = event;
  const callId = asText(event.toolCallId);
  switch (type) {
    case "content.part":
      if (part.type === "think") yield { kind: "thinking", text: asText(part.think) };
      if (asText(part.text)) yield { kind: "answer", text: part.text, model: asText(state.model) || undefined };
      return;
    case "tool.call":
      yield toolCall(name, callId, args, /^Bash$/);
      if (name === "Edit" || name === "Write") held.hold(callId);
      if (/^Agent(Swarm)?$/.test(name)) yield { kind: "subagent", text: asText(args?.description ?? args?.prompt) };
      return;
    case "tool.result":
      return yield* resultEvents(callId, event.result, held);
    default:
      if (!asText(type).startsWith("step.")) yield unknown("context.append_loop_event", type);
  }
}

function* resultEvents(callId: string, { output, isError }: Foreign, held: HeldRecords): Generator<Unplaced> {
  yield { kind: "output", callId, text: contentText(output), failed: isError === true };
  yield* contentImages(output, callId);
  const called = held.take(callId);
  if (!called || isError) return;
  const { name, args } = called.record.event;
  const edit = { kind: "edit" as const, path: asText(args.path), callId, offset: called.offset };
  if (name === "Edit") yield { ...edit, replacements: replacing(args.old_string, args.new_string, args.replace_all) };
  else if (args.mode === "append") yield { ...edit, replacements: replacing("", args.content) };
  else yield { ...edit, after: asText(args.content) };
}
