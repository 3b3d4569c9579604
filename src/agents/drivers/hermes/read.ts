import { attempt } from "../../../base/errors.ts";
import { asCount, asList, asText, type Foreign, parseObject } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import { limitStops } from "../../shared/limit_stops.ts";
import type { Cursor, Edit, Event, EventBody } from "../../contract/events.ts";
import { diffReplacements, patchEdits } from "../../shared/edits.ts";
import { contentImages, contentText, prompts, todoList, toolCall } from "../../shared/event_shapes.ts";
import { type HeldRecords, readRecords, unknown, type Unplaced } from "../../shared/read_records.ts";
import { inMs } from "./layout.ts";

/** Marks content that is a list of parts. */
const PARTS = "\0json:";
const SUMMARY = /^\[CONTEXT (COMPACTION|SUMMARY)/, INJECTED = /^\[(System( note)?:|SYSTEM:|Your active task list)/;

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  return readRecords(file, cursor, function* ({ table, row, below }, state, held) {
    if (table === "sessions") {
      Object.assign(state, { sidechain: row.source === "subagent", model: row.model });
    }
    const time = inMs(row.timestamp ?? row.started_at), sidechain = Boolean(state.sidechain) || undefined;
    const events = table === "sessions"
      ? ofSession(row, below)
      : ofMessage(row, asText(state.model) || undefined, held);
    for (const event of events) {
      yield { id: `${row.timestamp ?? row.started_at}:${row.role ?? table}`, ...event, time, sidechain };
    }
  });
}

function* ofSession(session: Foreign, below: Foreign): Generator<EventBody & { id?: string }> {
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
      provider: asText(row.billing_provider) || undefined,
      tokens: { input, output, cacheRead, cacheWrite },
      summed: true,
    };
  }
}

function* ofMessage(row: Foreign, model: string | undefined, held: HeldRecords): Generator<Unplaced> {
  // Turns that the user has rewound are neither active nor compacted.
  if (row.active === 0 && !row.compacted) return;
  const content = asText(row.content);
  const parts = content.startsWith(PARTS) ? attempt(() => JSON.parse(content.slice(PARTS.length))) : content;
  const text = contentText(parts);
  if (row._compressed_summary || SUMMARY.test(text)) yield { kind: "compaction", text };
  else if (row.role === "user") {
    if (!row.display_kind && !INJECTED.test(text)) yield* [...prompts(text), ...contentImages(parts)];
  } else if (row.role === "assistant") {
    if (asText(row.reasoning)) yield { kind: "thinking", text: row.reasoning };
    if (text) yield* row.finish_reason === "error" ? limitStops(text) : [{ kind: "answer" as const, text, model }];
    for (const call of callsOf(row)) yield* ofCall(call, held);
  } else if (row.role === "tool") yield* ofResult(row, text, held);
  else if (row.role && !/^(system|session_meta)$/.test(row.role)) yield unknown("message", row.role);
}

function callsOf(row: Foreign): { id: string; tool: string; input: Foreign }[] {
  return asList(attempt(() => JSON.parse(row.tool_calls))).map((call) => {
    const { name, arguments: given } = call.function ?? call;
    return { id: asText(call.id), tool: asText(name), input: parseObject(given) ?? given };
  });
}

function* ofCall({ id, tool, input }: Foreign, held: HeldRecords): Generator<EventBody> {
  yield toolCall(tool, id, input, /^terminal$/);
  if (tool === "write_file" || tool === "patch") held.hold(id);
  for (const task of tool === "delegate_task" ? asList(input?.tasks ?? [input]) : []) {
    yield { kind: "subagent", text: asText(task?.goal) };
  }
}

function* ofResult(row: Foreign, text: string, held: HeldRecords): Generator<Unplaced> {
  const callId = asText(row.tool_call_id) || undefined;
  const result = parseObject(text);
  const failed = Boolean(result?.error || result?.exit_code || result?.success === false);
  yield { kind: "output", callId, text: asText(result?.output) || text, failed };
  if (Array.isArray(result?.todos)) yield todoList(result.todos, "content");
  const called = held.take(callId ?? "");
  if (failed) return;
  const call = called && callsOf(called.record.row).find(({ id }) => id === callId);
  for (const edit of editsOf(call?.tool ?? row.tool_name, call?.input ?? {}, result ?? {})) {
    yield { ...edit, callId, offset: called?.offset };
  }
}

function editsOf(tool: unknown, input: Foreign, result: Foreign): Edit[] {
  if (tool === "write_file" && input.path) {
    return [{ kind: "edit", path: asText(input.path), after: asText(input.content) }];
  }
  if (tool !== "patch") return [];
  const patched = patchEdits(asText(input.patch));
  if (patched.length > 0) return patched;
  const paths = [...asList(result.files_modified), ...asList(result.files_created)];
  const replacements = paths.length === 1 ? diffReplacements(result.diff) : undefined;
  return paths.map((path) => ({ kind: "edit", path: asText(path), replacements }));
}
