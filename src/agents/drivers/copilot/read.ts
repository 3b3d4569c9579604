import { asList, asText, asTime, type Foreign } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import type { Cursor, Event, EventBody } from "../../contract/events.ts";
import { chatMessage, prompts, todoList } from "../../shared/event_shapes.ts";
import {
  type HeldRecords,
  nameSet,
  readRecords,
  readWhole,
  type State,
  unknown,
  type Unplaced,
} from "../../shared/read_records.ts";
import { SESSION } from "../../shared/session_folders.ts";
import { OLDER_JSON, REWIND, SUMMARY } from "./layout.ts";
import { SHELLS, toolEnd, toolStart } from "./read_tools.ts";
import { usageEvents } from "./read_usage.ts";

/** These repeat whole conversations, or are vendor text. */
const NOISE = /^\{"type":"(system\.message|hook\.|model\.|session\.binary_asset)/;

/** Records that repeat others, or hold the state of the program. From the schemas that the releases ship. */
const BOOKKEEPING = nameSet(`
  abort assistant.fusion_phase_completed assistant.fusion_phase_failed assistant.turn_end assistant.turn_start
  custom_agent.completed custom_agent.failed custom_agent.selected custom_agent.started external_tool.requested
  hook.end hook.start human_response.recorded mcp.oauth_recovery_completed permission.assentDetected
  permission.carriedForward permission.completed permission.contextualAuthorization permission.messageAuthorization
  permission.messageAuthorizationDegraded permission.messageAuthorizationRead permission.requested
  session.auto_mode_resolved session.autopilot_objective_changed session.binary_asset session.canvas.recorded
  session.canvas.removed session.compaction_start session.completion_receipt session.context_cleared
  session.fusion_change_checkpoint session.fusion_commit_started session.fusion_completed session.fusion_handoff
  session.fusion_resolved session.fusion_route_failed session.handoff session.info session.mode_changed
  session.mode_notice_delivered session.model_change session.model_deselected session.permission_recovery
  session.permissions_changed session.plan_changed session.remote_steerable_changed
  session.request_body_compression_disabled session.schedule_cancelled session.schedule_created
  session.schedule_rearmed session.session_limits_changed session.shutdown session.truncation session.usage_checkpoint
  session.usage_record session.warning session.workspace_file_changed skill.context_delivered
  skill.context_delivered_ref skill.invoked skill.invoked_ref subagent.completed subagent.configured
  subagent.deselected subagent.failed subagent.selected subagent.started system.message system.notification
  tool_search.activated`);

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  if (file.role === "log") return readRecords(file, cursor, recordEvents, (line) => !NOISE.test(line.raw));
  return readWhole(file, cursor, file.name === SUMMARY ? summary : file.name === OLDER_JSON ? olderSession : snapshots);
}

function* summary({ title, chosen, todos }: Foreign): Generator<EventBody> {
  if (asText(title)) yield { kind: "title", text: title, chosen: chosen === true };
  if (asList(todos).length > 0) yield todoList(todos, "title");
}

/** The rewind list has each file's earlier content, and catches simple shell writes too. */
function* snapshots(index: Foreign): Generator<Unplaced> {
  for (const snapshot of asList(index.snapshots)) {
    for (const file of Object.values<Foreign>(snapshot?.files ?? {})) {
      const backup = asText(file?.preimage?.backupFile);
      if (!backup && file?.preimage?.kind !== "absent") continue;
      yield {
        kind: "backup",
        path: asText(file?.path),
        file: backup ? `${SESSION}/${REWIND}/backups/${backup}` : null,
        changed: true,
        time: asTime(snapshot.timestamp),
      };
    }
  }
}

function* olderSession({ chatMessages }: Foreign): Generator<EventBody> {
  for (const message of asList(chatMessages)) {
    yield* chatMessage(message, SHELLS, /<(reminder|current_datetime)>.*?<\/\1>/gs);
  }
}

function* recordEvents(record: Foreign, state: State, held: HeldRecords): Generator<Unplaced> {
  const time = asTime(record.timestamp);
  const id = asText(record.id) || undefined;
  const sidechain = Boolean(record.agentId ?? record.data?.parentToolCallId) || undefined;
  for (const event of eventBodies(record, held)) yield { time, id, sidechain, ...event };
  for (const event of usageEvents(record, state)) yield { time, id, sidechain, ...event };
}

function* eventBodies({ type, data }: Foreign, held: HeldRecords): Generator<Unplaced> {
  switch (type) {
    case "session.start":
    case "session.resume":
    case "session.context_changed":
      return yield context(data);
    case "session.import_legacy":
      return yield* olderSession(data.legacySession);
    case "user.message":
      return yield* userMessage(data);
    case "assistant.reasoning":
      return yield { kind: "thinking", text: asText(data.content) };
    case "assistant.message":
      if (data.reasoningText || data.reasoningOpaque) yield { kind: "thinking", text: asText(data.reasoningText) };
      if (asText(data.content)) yield { kind: "answer", text: data.content, model: asText(data.model) || undefined };
      return;
    case "session.task_complete":
      if (asText(data.summary)) yield { kind: "answer", text: data.summary };
      return;
    case "tool.user_requested":
    case "tool.execution_start":
      return yield* toolStart(data, held);
    case "tool.execution_complete":
      return yield* toolEnd(data, held);
    case "session.compaction_complete":
      if (data.success !== false) yield { kind: "compaction", text: asText(data.summaryContent) };
      return;
    case "session.title_changed":
      return yield { kind: "title", text: asText(data.title) };
    case "session.error":
      if (/^(rate_limit|quota)$/.test(data.errorType)) yield { kind: "limit", text: asText(data.message) };
      return;
    default:
      if (!BOOKKEEPING.has(type)) yield unknown(type);
  }
}

function context(data: Foreign): EventBody {
  const { cwd, branch: ref, headCommit, repository } = data.context ?? data;
  const [folder, branch, commit, remote, version] = [cwd, ref, headCommit, repository, data.copilotVersion]
    .map((value) => asText(value) || undefined);
  return { kind: "context", folder, branch, commit, remote, version };
}

function* userMessage({ content, source, isAutopilotContinuation, attachments }: Foreign): Generator<EventBody> {
  const isInjected = /^\s*<(skill-context|system_notification|reminder)\b/.test(asText(content));
  if ((source ?? "user") !== "user" || isAutopilotContinuation || isInjected) return;
  yield* prompts(asText(content));
  for (const { path, mimeType } of asList(attachments)) {
    if (!/^image\//.test(mimeType) && !/\.(png|jpe?g|gif|webp)$/i.test(path)) continue;
    yield { kind: "image", path: asText(path) || undefined, mediaType: asText(mimeType) || undefined };
  }
}
