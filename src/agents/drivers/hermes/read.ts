import { attempt } from "../../../base/errors.ts";
import { asCount, asList, asText, type Foreign, parseObject } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import { contentText, type Cursor, type Event, type Happening, readRecords } from "../../contract/events.ts";
import { todoList, toolCall } from "../../shared/event_shapes.ts";
import { limitStops } from "../../shared/limit_stops.ts";
import { inMs } from "./layout.ts";
import { diffReplacements } from "../../shared/edits.ts";

/** Marks content that is a list of parts. */
const PARTS = "\0json:";
const SUMMARY = /^\[CONTEXT (COMPACTION|SUMMARY)/, INJECTED = /^\[(System( note)?:|SYSTEM:|Your active task list)/;

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  return readRecords(file, cursor, function* ({ table, row, below }, state) {
    if (table === "sessions") {
      Object.assign(state, { sidechain: row.source === "subagent", model: row.model });
    }
    const time = inMs(row.timestamp ?? row.started_at), sidechain = Boolean(state.sidechain) || undefined;
    const events = table === "sessions" ? ofSession(row, below) : ofMessage(row, asText(state.model) || undefined);
    for (const event of events) {
      yield { id: `${row.timestamp ?? row.started_at}:${row.role ?? table}`, ...event, time, sidechain };
    }
  });
}

function* ofSession(session: Foreign, below: Foreign): Generator<Happening & { id?: string }> {
  yield { kind: "context", folder: asText(session.cwd) || undefined, branch: asText(session.git_branch) || undefined };
  if (session.title) yield { kind: "title", text: asText(session.title), chosen: session.title_source === "user" };
  // hermes keeps running totals only, for each model or, in older releases, for the whole session.
  const totals = asList(below).map(({ row }) => row);
  for (const row of totals.length > 0 ? totals : [session]) {
    const [input, output, cacheRead, cacheWrite] = ["input", "output", "cache_read", "cache_write"]
      .map((name) => asCount(row[`${name}_tokens`]));
    const id = [session.started_at, row.model, row.billing_provider, row.billing_mode, row.task].join(":");
    if (input + output + cacheRead + cacheWrite === 0) continue;
    yield {
      kind: "usage",
      id,
      model: asText(row.model) || undefined,
      tokens: { input, output, cacheRead, cacheWrite },
    };
  }
}

function* ofMessage(row: Foreign, model?: string): Generator<Happening> {
  // Turns that the user has rewound are neither active nor compacted.
  if (row.active === 0 && !row.compacted) return;
  const content = asText(row.content);
  const text = content.startsWith(PARTS)
    ? contentText(attempt(() => JSON.parse(content.slice(PARTS.length))))
    : content;
  if (row._compressed_summary || SUMMARY.test(text)) yield { kind: "compaction", text };
  else if (row.role === "user") {
    if (text && !row.display_kind && !INJECTED.test(text)) yield { kind: "prompt", text };
  } else if (row.role === "assistant") {
    if (text) yield* row.finish_reason === "error" ? limitStops(text) : [{ kind: "answer" as const, text, model }];
    for (const call of asList(attempt(() => JSON.parse(row.tool_calls)))) yield* ofCall(call);
  } else if (row.role === "tool") yield* ofResult(row, text);
}

function* ofCall(call: Foreign): Generator<Happening> {
  const { name: tool, arguments: given } = call.function ?? call, input = parseObject(given) ?? given;
  const path = asText(input?.path);
  yield toolCall(tool, call.id, input, /^terminal$/);
  if (path && tool === "write_file") yield { kind: "edit", path, after: asText(input.content) };
  for (const task of tool === "delegate_task" ? asList(input?.tasks ?? [input]) : []) {
    yield { kind: "subagent", text: asText(task?.goal) };
  }
}

function* ofResult({ tool_call_id: callId, tool_name: tool }: Foreign, text: string): Generator<Happening> {
  const result = parseObject(text), failed = Boolean(result?.error || result?.exit_code || result?.success === false);
  yield { kind: "output", callId: callId ?? undefined, text: asText(result?.output) || text, failed };
  if (Array.isArray(result?.todos)) yield todoList(result.todos, "content");
  if (tool !== "patch" || failed) return;
  const paths = [...asList(result?.files_modified), ...asList(result?.files_created)];
  for (const path of paths) {
    yield {
      kind: "edit",
      path: asText(path),
      replacements: paths.length === 1 ? diffReplacements(result.diff) : undefined,
    };
  }
}
