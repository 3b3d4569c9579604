import { asCount, asList, asText, asTime, type Foreign } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import { type Cursor, type Event, type Happening, readRecords } from "../../contract/events.ts";
import { readWhole, type State, type Unplaced } from "../../shared/event_shapes.ts";
import { limitStops } from "../../shared/limit_stops.ts";
import { ownWords, spokenParts, tokensOf, toolResult, toolUse } from "./tools.ts";

const INJECTED = /^\s*<(session_context|hook_context)>/, COMMAND = /^(\/[\w:-]+(\s|$)|\?$)/;
const SNAPSHOT = "<state_snapshot>", CANNED_REPLY = "Got it. Thanks for the additional context!";
/** A message is written again while its turn lasts, so only the latest need remembering. */
const REMEMBERED = 8;

/** Turns that a rewind or a compaction dropped are read too: they were said. */
export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  const sidechain = file.name.startsWith("subagents/") || undefined;
  const translate = (record: Foreign, state: State) =>
    happenings(record, state).map((event) => Object.assign(event, { sidechain }));
  if (file.role === "log") return readRecords(file, cursor, translate);
  return readWhole(file, cursor, (document) => translate(document, {}));
}

export function typedText({ content, displayContent }: Foreign): string {
  const text = ownWords(spokenParts(displayContent ?? content), INJECTED);
  // A custom command keeps what was typed apart from the prompt that it stands for.
  return !displayContent && COMMAND.test(text) ? "" : text;
}

function* happenings(record: Foreign, state: State): Generator<Unplaced> {
  if (record.type) return yield* unseen(record, state);
  const { messages, summary } = record.$set ?? record, latest = asCount(state.latest);
  // A list of all messages repeats those that came line by line.
  for (const message of asList(messages)) {
    if (message && (asTime(message.timestamp) ?? Infinity) > latest) yield* unseen(message, state);
  }
  if (asText(summary)) yield { kind: "title", text: summary };
}

/** A message gets a new line whenever it gains a tool call or a result. This gives what no earlier line had. */
function* unseen(message: Foreign, state: State): Generator<Unplaced> {
  const id = asText(message.id) || undefined, time = asTime(message.timestamp);
  const recent = (state.recent ??= []) as string[][];
  let seen = recent.find(([known]) => known === id);
  if (!seen) recent.push(seen = [id ?? ""]);
  if (recent.length > REMEMBERED) recent.shift();
  state.latest = Math.max(asCount(state.latest), time ?? 0);
  for (const [part, events] of partsOf(message)) {
    if (seen.includes(part)) continue;
    seen.push(part);
    for (const event of events) yield Object.assign(event, { id, time });
  }
}

function* partsOf(message: Foreign): Generator<[name: string, Iterable<Happening>]> {
  const { type, content, tokens } = message, model = asText(message.model) || undefined;
  const text = type === "user" ? typedText(message) : spokenParts(content).join("");
  if (type === "error") yield ["text", limitStops(text)];
  if (type === "user" && text) {
    const compaction = text.includes(SNAPSHOT) && text.includes("</state_snapshot>");
    yield ["text", [{ kind: compaction ? "compaction" : "prompt", text }]];
  }
  if (type !== "gemini") return;
  if (text && text !== CANNED_REPLY) yield ["text", [{ kind: "answer", text, model }]];
  for (const call of asList(message.toolCalls).filter(Boolean)) {
    yield [`call ${call.id}`, toolUse(call)];
    if (/^(success|error|cancelled)$/.test(call.status)) {
      yield [`result ${call.id}`, toolResult(call.id, call.status, call.result, call.resultDisplay)];
    }
  }
  if (!tokens) return;
  const prompt = asCount(tokens.input) + asCount(tokens.tool),
    output = asCount(tokens.output) + asCount(tokens.thoughts);
  yield ["usage", [{ kind: "usage", model, tokens: tokensOf(prompt, tokens.cached, output) }]];
}
