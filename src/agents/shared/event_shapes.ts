// Shapes of record that several agents share.
import { asList, asText, type Foreign, parseObject } from "../../base/json.ts";
import { type Source, textOf } from "../../base/source.ts";
import { argumentText, contentText, type Cursor, type Event, type Happening, todoStatus } from "../contract/events.ts";

/** What a reader carries from one record to the next. */
export type State = NonNullable<Cursor["state"]>;

/** An event before it is known where in its file it stands. */
export type Unplaced = Happening & Omit<Event, "kind" | "offset">;

type Call = Extract<Happening, { kind: "call" }>;

/** The events of a file that is one JSON object, on any number of lines. A damaged one has none. */
export function* readWhole(
  file: Source & { size: number },
  cursor: Cursor,
  translate: (record: Foreign) => Iterable<Happening>,
): Generator<Event> {
  const record = cursor.offset === 0 ? parseObject(textOf(file)) : undefined;
  cursor.offset = file.size;
  for (const happening of record ? translate(record) : []) yield { ...happening, offset: 0 };
}

/** A call of a tool whose arguments, an object or its JSON, name a `command`, or a file under one of `pathKeys`. */
export function toolCall(tool: unknown, callId: unknown, given: unknown, shells: RegExp, pathKeys = ["path"]): Call {
  const input = typeof given === "string" ? parseObject(given) ?? given : given as Foreign;
  const shell = shells.test(asText(tool)) && typeof input?.command === "string";
  return {
    kind: "call",
    tool: asText(tool),
    callId: asText(callId),
    text: shell ? input.command : argumentText(input),
    shell,
    path: pathKeys.map((key) => asText(input?.[key])).find(Boolean),
  };
}

/** A list of to-dos that each have a `status`, and their text under one of these keys. */
export function todoList(todos: unknown, ...keys: string[]): Happening {
  const items = asList(todos).map((todo) => ({
    text: keys.map((key) => asText(todo?.[key])).find(Boolean) ?? "",
    status: todoStatus(todo?.status),
  }));
  return { kind: "todos", items };
}

/** A message in the form of the Chat Completions API. `injected` matches what the agent adds to a prompt. */
export function* chatMessage(message: Foreign, shells: RegExp, injected?: RegExp): Generator<Happening> {
  const { role, content, tool_calls, tool_call_id } = message ?? {};
  const text = contentText(content);
  const typed = role === "user" && (injected ? text.replace(injected, "") : text).trim();
  if (typed) yield { kind: "prompt", text: typed };
  if (role === "assistant" && text) yield { kind: "answer", text };
  if (role === "tool") yield { kind: "output", callId: asText(tool_call_id), text };
  for (const call of asList(tool_calls)) {
    const { name, arguments: input } = call?.function ?? call ?? {};
    yield toolCall(name, call?.id, input, shells);
  }
}
