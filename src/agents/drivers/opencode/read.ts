import { asCount, asList, asText, type Foreign, parseObject } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import { limitStops } from "../../shared/limit_stops.ts";
import type { Cursor, Edit, Event, EventBody, Tokens } from "../../contract/events.ts";
import { diffReplacements, patchEdits, recordedText, replacing } from "../../shared/edits.ts";
import { prompts, todoList, toolCall } from "../../shared/event_shapes.ts";
import { nameSet, readRecords, type State, unknown, type Unplaced } from "../../shared/read_records.ts";
import { LASTING_ID } from "./layout.ts";

const REFUSAL_NOTE = /The user rejected permission .*? with the following feedback: ([^]*)/;
const UNTITLED = /^(New|Child) session - \d{4}-/;

/** Parts that repeat others, or hold the state of the program. */
const BOOKKEEPING = nameSet("agent compaction patch retry snapshot step-finish step-start");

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
  const provider = asText(message.providerID) || undefined;
  const steps = parts.filter(({ type }) => type === "step-finish");
  for (const [i, { tokens: used }] of (steps.length > 0 ? steps : [message]).entries()) {
    const tokens = tokensOf(used), counts = Object.values(tokens);
    // A fork gives each message a new id, but keeps its time.
    if (counts.some(Boolean)) {
      yield { kind: "usage", model, provider, tokens, time, id: [time, i, ...counts].join(":") };
    }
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

function* ofPart(part: Foreign, message: Foreign, model?: string): Generator<EventBody> {
  const text = asText(part.text);
  if (part.type === "tool") return yield* ofTool(part);
  if (part.type === "reasoning") return yield { kind: "thinking", text };
  if (part.type === "file") return yield* imagesAmong([part]);
  // A command that runs as a subagent.
  if (part.type === "subtask") return yield* prompts(part.command ? `/${part.command}` : asText(part.prompt));
  if (part.type !== "text" && !BOOKKEEPING.has(part.type)) return yield unknown("part", part.type);
  if (part.type !== "text" || !text.trim() || part.synthetic || part.ignored) return;
  if (message.role === "user") yield { kind: "prompt", text };
  else yield message.summary === true ? { kind: "compaction", text } : { kind: "answer", text, model };
}

function imagesAmong(files: unknown, callId?: string): EventBody[] {
  const types = asList(files).map((file) => asText(file?.mime)).filter((type) => type.startsWith("image/"));
  return types.map((mediaType) => ({ kind: "image", mediaType, callId }));
}

function* ofTool({ tool, callID: callId, state }: Foreign): Generator<EventBody> {
  const { status, input = {}, metadata = {} } = state ?? {};
  if (!status || status === "pending") return;
  const call = toolCall(tool, callId, input, /^bash$/, ["filePath"]), { shell, path } = call;
  yield call;
  if (tool === "task") yield { kind: "subagent", text: asText(input?.prompt), session: metadata?.sessionId };
  if (status === "error") yield { kind: "output", callId, text: asText(state.error), failed: true };
  if (status === "error") yield* prompts(REFUSAL_NOTE.exec(asText(state.error))?.[1] ?? "");
  if (status !== "completed") return;
  yield { kind: "output", callId, text: asText(state.output), failed: shell && Boolean(metadata?.exit) };
  yield* imagesAmong(state.attachments, callId);
  if (tool === "todowrite") yield todoList(input?.todos, "content");
  if (tool === "question") yield* prompts(ownAnswers(input, metadata));
  for (const edit of editsOf(tool, path, input, metadata)) yield { ...edit, callId };
}

/** The answers that the user wrote, without the choices that the model offered. */
function ownAnswers(input: Foreign, metadata: Foreign): string {
  const labels = new Set(
    asList(input?.questions).flatMap((one) => asList(one?.options)).map((option) => option?.label),
  );
  return asList(metadata?.answers).flat().filter((answer) => !labels.has(answer)).join("\n");
}

/** The diffs that OpenCode records are made for the screen, without the indentation that their lines share. */
function editsOf(tool: string, path: string | undefined, input: Foreign, metadata: Foreign): Edit[] {
  if (/^(apply_)?patch$/.test(tool)) {
    const edits = patchEdits(asText(input?.patchText));
    return edits.length > 0 ? edits : asList(metadata?.files).map(patchedFile);
  }
  if (!path) return [];
  if (tool === "write") {
    return [{ kind: "edit", path, before: metadata?.exists === false ? null : undefined, after: input.content }];
  }
  if (!/^(multi)?edit$/.test(tool)) return [];
  const { before, after } = metadata?.filediff ?? {};
  const given = asList(input.edits ?? [input]).flatMap((one) =>
    replacing(one?.oldString, one?.newString, one?.replaceAll)
  );
  const replacements = given.length > 0 ? given : diffReplacements(metadata?.diff);
  return [{ kind: "edit", path, before: recordedText(before), after: recordedText(after), replacements }];
}

function patchedFile({ filePath, movePath, type, before, after, patch, diff }: Foreign): Edit {
  return {
    kind: "edit",
    path: asText(movePath ?? filePath),
    renamedFrom: movePath ? asText(filePath) : undefined,
    before: type === "add" ? null : recordedText(before),
    after: type === "delete" ? null : recordedText(after),
    replacements: diffReplacements(patch ?? diff),
  };
}
