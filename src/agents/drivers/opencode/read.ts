import { asCount, asList, asText, type Foreign, parseObject } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import { type Cursor, type Event, type Happening, readRecords, type Tokens } from "../../contract/events.ts";
import { type State, todoList, toolCall, type Unplaced } from "../../shared/event_shapes.ts";
import { limitStops } from "../../shared/limit_stops.ts";
import { LASTING_ID } from "./layout.ts";
import { diffReplacements } from "../../shared/edits.ts";

const UNTITLED = /^(New|Child) session - \d{4}-/;

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  return readRecords(file, cursor, function* ({ table, row, below }, state) {
    const events = table === "session"
      ? ofSession(row, state)
      : table === "message"
      ? ofMessage(row, below, state)
      : [];
    for (const event of events) yield state.sidechain ? { ...event, sidechain: true } : event;
  });
}

function* ofSession(row: Foreign, state: State): Generator<Unplaced> {
  const time = row.time_created, text = asText(row.title);
  state.sidechain = Boolean(row.parent_id);
  yield { kind: "context", version: asText(row.version) || undefined, time };
  if (text && !UNTITLED.test(text)) yield { kind: "title", text, time };
}

function* ofMessage(row: Foreign, below: Foreign, state: State): Generator<Unplaced> {
  const message = parseObject(row.data) ?? {}, time = message.time?.created ?? row.time_created;
  const folder = asText(message.path?.cwd), model = asText(message.modelID) || undefined;
  if (folder && folder !== state.folder) yield { kind: "context", folder: state.folder = folder, time };
  const parts = asList(below).map(({ row }) => ({ ...parseObject(row.data), id: asText(row.id).slice(0, LASTING_ID) }));
  for (const part of parts) {
    for (const event of ofPart(part, message, model)) {
      yield { ...event, id: part.id, time: part.state?.time?.start ?? part.time?.start ?? time };
    }
  }
  // A message has only the tokens of its last step, and older releases made several steps in one.
  const steps = parts.filter(({ type }) => type === "step-finish");
  for (const [i, { tokens: used }] of (steps.length > 0 ? steps : [message]).entries()) {
    const tokens = tokensOf(used), counts = Object.values(tokens);
    // A fork gives each message a new id, but keeps its time.
    if (counts.some(Boolean)) yield { kind: "usage", model, tokens, time, id: [time, i, ...counts].join(":") };
  }
  const failure = message.error?.data, text = asText(failure?.message);
  if (failure?.statusCode === 429 || limitStops(text).length > 0) {
    const wait = Number(failure.responseHeaders?.["retry-after"]) * 1000;
    yield { kind: "limit", text, time, resetsAt: wait ? (message.time?.completed ?? time) + wait : undefined };
  }
}

function tokensOf(used: Foreign): Tokens {
  const input = asCount(used?.input), output = asCount(used?.output);
  const cacheRead = asCount(used?.cache?.read), cacheWrite = asCount(used?.cache?.write);
  // Releases differ in whether `output` has the reasoning in it already.
  const included = used?.total === input + output + cacheRead + cacheWrite;
  return { input, output: included ? output : output + asCount(used?.reasoning), cacheRead, cacheWrite };
}

function* ofPart(part: Foreign, message: Foreign, model?: string): Generator<Happening> {
  const text = asText(part.text);
  if (part.type === "tool") yield* ofTool(part);
  if (part.type !== "text" || !text.trim() || part.synthetic || part.ignored) return;
  if (message.role === "user") yield { kind: "prompt", text };
  else yield message.summary === true ? { kind: "compaction", text } : { kind: "answer", text, model };
}

function* ofTool({ tool, callID: callId, state }: Foreign): Generator<Happening> {
  const { status, input = {}, metadata = {} } = state ?? {};
  if (!status || status === "pending") return;
  const call = toolCall(tool, callId, input, /^bash$/, ["filePath"]), { shell, path } = call;
  yield call;
  if (tool === "task") yield { kind: "subagent", text: asText(input?.prompt), session: metadata?.sessionId };
  if (status === "error") yield { kind: "output", callId, text: asText(state.error), failed: true };
  if (status !== "completed") return;
  yield { kind: "output", callId, text: asText(state.output), failed: shell && Boolean(metadata?.exit) };
  if (tool === "todowrite") yield todoList(input?.todos, "content");
  else if (path && tool === "write") {
    yield { kind: "edit", path, before: metadata?.exists === false ? null : undefined, after: input.content };
  } else if (path && /^(multi)?edit$/.test(tool)) {
    const { before, after } = metadata?.filediff ?? {};
    yield { kind: "edit", path, before, after, replacements: diffReplacements(metadata?.diff) };
  } else if (/^(apply_)?patch$/.test(tool)) {
    for (const { filePath, movePath, type, before, after, patch, diff } of asList(metadata?.files)) {
      const path = asText(movePath ?? filePath);
      yield {
        kind: "edit",
        path,
        before: type === "add" ? null : before,
        after,
        replacements: diffReplacements(patch ?? diff),
      };
    }
  }
}
