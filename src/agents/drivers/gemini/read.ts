import { asCount, asList, asText, asTime, type Foreign } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import type { Cursor, Event, EventBody } from "../../contract/events.ts";
import { contentImages } from "../../shared/event_shapes.ts";
import { limitStops } from "../../shared/limit_stops.ts";
import { nameSet, readRecords, readWhole, type State, unknown, type Unplaced } from "../../shared/read_records.ts";
import { SUBAGENT_PARTS } from "./layout.ts";
import { ownWords, spokenParts, tokensOf, toolResult, toolUse } from "./tools.ts";

const INJECTED = new RegExp(
  "^\\s*(<(session_context|hook_context|task_notification)>|System: |Please continue\\.$|" +
    "Here is (the user's|a summary of changes in the user's) editor context|\\[Function Response: )",
);
const COMMAND = /^(\/[\w:-]+(\s|$)|\?$)/;
/** A subagent that starts in the same minute as its session is recorded in the same file. */
const SUBAGENT_TASK = /^Your task is to do a deep investigation of the codebase/;
const SNAPSHOT = /<state_snapshot>[^]*<\/state_snapshot>/;
const CANNED_REPLY = "Got it. Thanks for the additional context!";
const NOTICES = nameSet("info warning");
/** A message is written again while its turn lasts, so only the latest need remembering. */
const REMEMBERED = 8;

/** Turns that a rewind or a compaction dropped are read too: they were said. */
export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  const isSubagent = file.name.startsWith("subagents/") || file.name.startsWith(`${SUBAGENT_PARTS}/`);
  function* translate(record: Foreign, state: State): Generator<Unplaced> {
    if (record.kind === "subagent") state.sidechain = true;
    for (const event of eventBodies(record, state)) {
      if (!isSubagent && !state.sidechain) yield event;
      else if (event.kind !== "title") yield { ...event, sidechain: true };
    }
  }
  if (file.role === "log") return readRecords(file, cursor, translate);
  return readWhole(file, cursor, (document) => translate(document, {}));
}

export function typedText({ content, displayContent }: Foreign): string {
  const text = ownWords(spokenParts(displayContent ?? content), INJECTED);
  // A custom command keeps what was typed apart from the prompt that it stands for.
  return !displayContent && COMMAND.test(text) ? "" : text;
}

function* eventBodies(record: Foreign, state: State): Generator<Unplaced> {
  if (record.type) return yield* loggedMessage(record, state);
  state.compacting = undefined;
  if (record.$patch || record.$rewindTo) return;
  if (!record.$set && !record.sessionId) return yield unknown(Object.keys(record)[0]);
  const { messages, summary } = record.$set ?? record;
  for (const message of newMessages(asList(messages).filter(Boolean), state)) yield* unseen(message, state);
  if (asText(summary)) yield { kind: "title", text: summary };
}

/** A list of all messages repeats those that came before it, under new times. Only a compaction's summary is new. */
function newMessages(messages: Foreign[], state: State): Foreign[] {
  if (!state.spoken) return messages;
  return messages.filter((message) => message.id !== state.summary && SNAPSHOT.test(typedText(message)));
}

/** After its summary, a compaction writes the turns that it keeps once more, under new ids. */
function* loggedMessage(message: Foreign, state: State): Generator<Unplaced> {
  if (state.compacting && Array.isArray(message.content) && !message.tokens) return;
  for (const event of unseen(message, state)) {
    if (event.kind === "compaction") state.compacting = true;
    yield event;
  }
}

/** A message gets a new line whenever it gains a tool call or a result. This gives what no earlier line had. */
function* unseen(message: Foreign, state: State): Generator<Unplaced> {
  const id = asText(message.id) || undefined;
  const time = asTime(message.timestamp);
  const recent = (state.recent ??= []) as string[][];
  let seen = recent.find(([known]) => known === id);
  if (!seen) recent.push(seen = [id ?? ""]);
  if (recent.length > REMEMBERED) recent.shift();
  for (const [part, events] of partsOf(message)) {
    if (seen.includes(part)) continue;
    seen.push(part);
    for (const event of events) {
      state.spoken = true;
      if (event.kind === "compaction") state.summary = id;
      yield Object.assign(event, { id, time });
    }
  }
}

type Part = [name: string, events: Iterable<Unplaced>];

function* partsOf(message: Foreign): Generator<Part> {
  const { type, content } = message;
  if (type === "user") yield ["text", userEvents(message)];
  else if (type === "gemini") yield* modelParts(message);
  else if (type === "error") yield ["text", limitStops(spokenParts(content).join(""))];
  else if (!NOTICES.has(type)) yield ["text", [unknown(type)]];
}

function* userEvents(message: Foreign): Generator<Unplaced> {
  const { content } = message;
  const text = typedText(message);
  if (SNAPSHOT.test(text)) return yield { kind: "compaction", text };
  if (text) yield { kind: "prompt", text, sidechain: SUBAGENT_TASK.test(text) || undefined };
  // The results of tools are read from their calls.
  if (!asList(content).some((part) => part?.functionResponse)) yield* contentImages(content);
  // Early releases keep a message as one text, with a mark for each image.
  for (const [, mediaType] of asText(content).matchAll(/(?:---|>)<(image\/[\w+.-]+)(?=>)/g)) {
    yield { kind: "image", mediaType };
  }
}

function* modelParts({ content, thoughts, toolCalls, tokens, model: name }: Foreign): Generator<Part> {
  const model = asText(name) || undefined;
  const text = spokenParts(content).join("");
  if (asList(thoughts).length > 0) yield ["thoughts", asList(thoughts).map(thought)];
  if (text && text !== CANNED_REPLY) yield ["text", [{ kind: "answer", text, model }]];
  for (const call of asList(toolCalls).filter(Boolean)) {
    yield [`call ${call.id}`, toolUse(call)];
    if (/^(success|error|cancelled)$/.test(call.status)) {
      yield [`result ${call.id}`, toolResult(call, call.status, call.result, call.resultDisplay)];
    }
  }
  if (!tokens) return;
  const prompt = asCount(tokens.input) + asCount(tokens.tool);
  const output = asCount(tokens.output) + asCount(tokens.thoughts);
  yield ["usage", [{ kind: "usage", model, tokens: tokensOf(prompt, tokens.cached, output) }]];
}

function thought({ subject, description }: Foreign): EventBody {
  return { kind: "thinking", text: [asText(subject), asText(description)].filter(Boolean).join("\n") };
}
