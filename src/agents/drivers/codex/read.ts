import { asCount, asList, asText, asTime, type Foreign } from "../../../base/json.ts";
import type { Line } from "../../../base/lines.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import type { Cursor, Event, EventBody } from "../../contract/events.ts";
import { contentImages, contentText, prompts } from "../../shared/event_shapes.ts";
import {
  type HeldRecords,
  nameSet,
  readRecords,
  type State,
  unknown,
  type Unplaced,
} from "../../shared/read_records.ts";
import { INDEX_ROWS } from "./layout.ts";
import { fileChanges, toolEvents, userCommand } from "./read_tools.ts";
import { countedUsage, recordedUsage } from "./read_usage.ts";
import { followReplay } from "./replay.ts";

/** Records that only repeat others or hold injected context. A command's output is read from the tool call. */
const NOISE = /"type":"(world_state|response_item","payload":\{"type":"(message|reasoning)|CommandExecution)"/;
const USER_COMMAND = "<user_shell_command>";
const INJECTED =
  /^\s*(<(environment_context|user_instructions|user_action|turn_aborted|skill|subagent_notification)>|# AGENTS\.md instructions)/;
/** The editor extension and the desktop app put open files and attachments above this line. */
const EDITOR_CONTEXT = /^\s*# [^]*?\n## My request(?: for Codex)?:\s*/;

/** Records that repeat others, or hold the state of the program and nothing that was said or done. */
const BOOKKEEPING = nameSet("world_state retained_context inter_agent_communication_metadata security_risk_score");
const REPEATED_MESSAGES = nameSet(`
  agent_reasoning_raw_content collab_agent_interaction_end collab_agent_spawn_end collab_close_end collab_resume_end
  collab_waiting_end context_compacted dynamic_tool_call_request dynamic_tool_call_response error exec_command_end
  exited_review_mode guardian_assessment image_generation_end mcp_tool_call_end sub_agent_activity task_started
  thread_goal_updated thread_rolled_back turn_aborted turn_started undo_completed view_image_tool_call web_search_end
  CollabAgentToolCall CommandExecution ContextCompaction DynamicToolCall ExitedReviewMode Extension HookPrompt
  ImageGeneration ImageView McpToolCall Sleep SubAgentActivity WebSearch`);

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  if (file.name === INDEX_ROWS) {
    return readRecords(file, cursor, ({ name }) => asText(name) ? [{ kind: "title", text: name, chosen: true }] : []);
  }
  return readRecords(file, cursor, recordEvents, isWanted);
}

function isWanted({ raw }: Line): boolean {
  const head = raw.slice(0, 300);
  return !NOISE.test(head) || head.includes(USER_COMMAND);
}

function* recordEvents(record: Foreign, state: State, held: HeldRecords): Generator<Unplaced> {
  const isReplayed = followReplay(record, state);
  const time = isReplayed ? asCount(state.began) : asTime(record.timestamp);
  const sidechain = state.sidechain === true || undefined;
  for (const event of eventBodies(record, state, held)) {
    // What a subagent was given of its session's turns is read there.
    if (isReplayed && (sidechain || event.kind === "context" || event.kind === "title")) continue;
    if (event.kind === "answer" || event.kind === "call") state.awaitsModel = undefined;
    event.time = time;
    event.sidechain = sidechain;
    if (isReplayed) event.retimed = true;
    yield event;
  }
}

function* eventBodies(record: Foreign, state: State, held: HeldRecords): Generator<Unplaced> {
  const { type, payload } = record;
  if (!payload) return yield* earlyItem(record, held);
  switch (type) {
    case "session_meta":
      state.provider ??= asText(payload.model_provider);
      return yield context(payload);
    case "turn_context":
      state.model = asText(payload.model);
      return;
    case "compacted":
      return yield { kind: "compaction", text: asText(payload.message) };
    case "response_item":
      if (payload.type === "message") return yield* userCommand(contentText(payload.content));
      return yield* toolEvents(payload, held);
    case "event_msg":
      return yield* message(payload, state, held);
    case "token_usage_record":
      return yield* recordedUsage(payload, state);
    case "inter_agent_communication":
      return yield { kind: "output", text: asText(payload.content) };
    default:
      if (!BOOKKEEPING.has(type)) yield unknown(type);
  }
}

function context({ cwd, git, cli_version }: Foreign): EventBody {
  const [folder, branch, commit, remote, version] = [
    cwd,
    git?.branch,
    git?.commit_hash,
    git?.repository_url,
    cli_version,
  ]
    .map((value) => asText(value) || undefined);
  return { kind: "context", folder, branch, commit, remote, version };
}

/** Files from before September 2025 have a header, marks of state, and items with no envelope. */
function* earlyItem(item: Foreign, held: HeldRecords): Generator<Unplaced> {
  if (item.record_type === "state") return;
  if (!item.type && item.id) return yield context(item);
  if (item.type === "reasoning") return yield { kind: "thinking", text: contentText(item.summary) };
  if (item.type !== "message") return yield* toolEvents(item, held);
  const text = contentText(item.content);
  if (item.role === "assistant" && text) yield { kind: "answer", text };
  if (item.role === "user") yield* [...typed(text), ...contentImages(item.content)];
}

function typed(text: string): EventBody[] {
  return INJECTED.test(text) ? [] : prompts(text.replace(EDITOR_CONTEXT, ""));
}

function* message(payload: Foreign, state: State, held: HeldRecords): Generator<Unplaced> {
  const model = asText(state.model) || undefined;
  const item = payload.type === "item_completed" ? payload.item : payload;
  switch (item.type) {
    case "UserMessage":
      return yield* [...typed(contentText(item.content)), ...contentImages(item.content)];
    case "user_message":
      return yield* [...typed(asText(item.message)), ...attachedImages(item)];
    case "EnteredReviewMode":
    case "entered_review_mode":
      return yield {
        kind: "prompt",
        text: `/review ${asText(item.target?.instructions ?? item.user_facing_hint)}`.trim(),
      };
    case "AgentMessage":
    case "agent_message":
    case "Plan": {
      const text = contentText(item.content ?? item.message ?? item.text);
      return yield* text ? [{ kind: "answer" as const, text, model }] : [];
    }
    case "Reasoning":
    case "agent_reasoning":
      return yield { kind: "thinking", text: asText(item.text) || asList(item.summary_text).join("\n") };
    case "FileChange":
    case "patch_apply_end":
      return yield* fileChanges(item, held);
    case "thread_name_updated":
      return yield* asText(item.thread_name) ? [{ kind: "title" as const, text: item.thread_name, chosen: true }] : [];
    case "thread_settings_applied":
      state.serviceTier = asText(item.thread_settings?.service_tier);
      return;
    case "token_count":
      state.resetsAt = asCount(item.rate_limits?.primary?.resets_at) * 1000 || state.resetsAt;
      return yield* countedUsage(item.info, state);
    case "task_complete":
    case "turn_complete":
      if (item.error?.codex_error_info !== "usage_limit_exceeded") return;
      return yield { kind: "limit", text: asText(item.error.message), resetsAt: asCount(state.resetsAt) || undefined };
    default:
      if (!REPEATED_MESSAGES.has(item.type)) yield unknown("event_msg", item.type);
  }
}

function attachedImages({ images, local_images }: Foreign): Iterable<EventBody> {
  const linked = asList(images).map((url) => ({ type: "image", url }));
  return contentImages([...linked, ...asList(local_images).map((path) => ({ type: "image", path }))]);
}
