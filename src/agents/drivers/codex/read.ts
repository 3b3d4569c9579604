import { asCount, asText, asTime, type Foreign, parseObject } from "../../../base/json.ts";
import type { Line } from "../../../base/lines.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import {
  argumentText,
  contentText,
  type Cursor,
  type Event,
  type Happening,
  readRecords,
} from "../../contract/events.ts";
import { type State, todoList } from "../../shared/event_shapes.ts";
import { INDEX_ROWS } from "./layout.ts";
import { diffReplacements } from "../../shared/edits.ts";

/** Records that only repeat others or hold injected context. A command's output is read from the tool call. */
const NOISE = /"type":"(world_state|response_item","payload":\{"type":"(message|reasoning)|CommandExecution)"/;
const INJECTED = /^\s*(<(environment_context|user_instructions)|# AGENTS\.md instructions)/;

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  if (file.name === INDEX_ROWS) {
    return readRecords(file, cursor, ({ name }) => asText(name) ? [{ kind: "title", text: name, chosen: true }] : []);
  }
  return readRecords(file, cursor, translate, (line: Line) => !NOISE.test(line.raw.slice(0, 300)));
}

function translate(record: Foreign, state: State): Happening[] {
  const time = asTime(record.timestamp);
  return happenings(record, state).map((happening) =>
    Object.assign(happening, { time, sidechain: state.sidechain === true || undefined })
  ).toArray();
}

function* happenings(record: Foreign, state: State): Generator<Happening> {
  const { type, payload, timestamp } = record;
  switch (type) {
    case "session_meta": {
      state.sidechain = Boolean(payload.source?.subagent);
      const [folder, branch, commit, remote, version] = [
        payload.cwd,
        payload.git?.branch,
        payload.git?.commit_hash,
        payload.git?.repository_url,
        payload.cli_version,
      ].map((value) => asText(value) || undefined);
      return yield { kind: "context", folder, branch, commit, remote, version };
    }
    case "turn_context":
      state.model = asText(payload.model);
      return;
    case "compacted":
      return yield { kind: "compaction", text: asText(payload.message) };
    case "response_item":
      return yield* toolUse(payload);
    case "event_msg":
      return yield* message(payload, timestamp, state);
    // Files from before September 2025 have items with no envelope.
    case "message": {
      const text = contentText(record.content);
      if (text && !INJECTED.test(text)) yield { kind: record.role === "user" ? "prompt" : "answer", text };
      return;
    }
    default:
      if (!payload) yield* toolUse(record);
  }
}

function* message(payload: Foreign, timestamp: string, state: State): Generator<Happening> {
  const model = asText(state.model) || undefined, { item } = payload;
  switch (payload.type === "item_completed" ? item.type : payload.type) {
    case "UserMessage":
    case "user_message":
      return yield { kind: "prompt", text: item ? contentText(item.content) : asText(payload.message) };
    case "AgentMessage":
    case "agent_message":
      return yield { kind: "answer", text: item ? contentText(item.content) : asText(payload.message), model };
    case "FileChange":
    case "patch_apply_end":
      if ((item ?? payload).status === "failed" || payload.success === false) return;
      for (const [path, change] of Object.entries<Foreign>((item ?? payload).changes)) {
        const content = typeof change.content === "string" ? change.content : undefined;
        if (change.type === "add") yield { kind: "edit", path, before: null, after: content };
        else if (change.type === "delete") yield { kind: "edit", path, before: content, after: null };
        else yield { kind: "edit", path, replacements: diffReplacements(change.unified_diff) };
      }
      return;
    case "token_count":
      state.resetsAt = asCount(payload.rate_limits?.primary?.resets_at) * 1000 || state.resetsAt;
      return yield* usage(payload.info, timestamp, state);
    case "task_complete":
      if (payload.error?.codex_error_info !== "usage_limit_exceeded") return;
      return yield {
        kind: "limit",
        text: asText(payload.error.message),
        resetsAt: asCount(state.resetsAt) || undefined,
      };
  }
}

/** Codex writes the last count again whenever its rate limits change; the running total tells a new one. */
function* usage(info: Foreign, timestamp: string, state: State): Generator<Happening & { id: string }> {
  const last = info?.last_token_usage, total = info?.total_token_usage?.total_tokens;
  if (!last || total === state.total) return;
  state.total = total;
  const cacheRead = asCount(last.cached_input_tokens), cacheWrite = asCount(last.cache_write_input_tokens);
  const input = asCount(last.input_tokens - cacheRead - cacheWrite), output = asCount(last.output_tokens);
  const model = asText(state.model) || undefined;
  yield { kind: "usage", id: `${timestamp} ${total}`, model, tokens: { input, output, cacheRead, cacheWrite } };
}

function* toolUse(item: Foreign): Generator<Happening> {
  const callId = asText(item.call_id), tool = asText(item.name) || "shell";
  if (/^(function|custom_tool)_call_output$/.test(item.type)) {
    const text = contentText(item.output?.content ?? item.output);
    return yield {
      kind: "output",
      callId,
      text,
      failed: /^(Process exited with code|Exit code:) [1-9]/m.test(text.slice(0, 200)),
    };
  }
  if (!/^(function|custom_tool|local_shell)_call$/.test(item.type)) return;
  const input = parseObject(item.arguments) ?? item.action ?? item.input ?? item.arguments;
  const command = input?.cmd ?? input?.command;
  const line = Array.isArray(command) ? (/^-l?c$/.test(command[1]) ? command[2] : command.join(" ")) : command;
  const shell = typeof line === "string";
  yield {
    kind: "call",
    tool,
    callId,
    text: shell ? line : argumentText(input),
    shell,
    path: asText(input?.path) || undefined,
  };
  if (tool === "spawn_agent") yield { kind: "subagent", text: asText(input?.message) };
  if (tool === "update_plan") yield todoList(input?.plan, "step");
}
