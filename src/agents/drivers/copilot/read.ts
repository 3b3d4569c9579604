import { asCount, asList, asText, asTime, type Foreign } from "../../../base/json.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import { type Cursor, type Event, type Happening, readRecords } from "../../contract/events.ts";
import { SESSION } from "../../shared/session_folders.ts";
import { chatMessage, readWhole, type State, todoList, toolCall, type Unplaced } from "../../shared/event_shapes.ts";
import { OLDER_JSON, REWIND, SUMMARY } from "./layout.ts";
import { diffReplacements } from "../../shared/edits.ts";

const SHELLS = /^(bash|powershell|local_shell)$/;
/** These repeat whole conversations, or are vendor text. */
const NOISE = /^\{"type":"(system\.message|hook\.|model\.)/;

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  if (file.role === "log") return readRecords(file, cursor, translate, (line) => !NOISE.test(line.raw));
  return readWhole(file, cursor, file.name === SUMMARY ? summary : file.name === OLDER_JSON ? olderSession : snapshots);
}

function* summary({ title, chosen, todos }: Foreign): Generator<Happening> {
  if (asText(title)) yield { kind: "title", text: title, chosen: chosen === true };
  if (asList(todos).length > 0) yield todoList(todos, "title");
}

/** The rewind list has each file's earlier content, and catches simple shell writes too. */
function* snapshots(index: Foreign): Generator<Happening & { time?: number }> {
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

function* olderSession({ chatMessages }: Foreign): Generator<Happening> {
  for (const message of asList(chatMessages)) {
    yield* chatMessage(message, SHELLS, /<(reminder|current_datetime)>.*?<\/\1>/gs);
  }
}

function* translate(record: Foreign, state: State): Generator<Unplaced> {
  const sidechain = Boolean(record.agentId ?? record.data?.parentToolCallId) || undefined;
  for (const happening of happenings(record, state)) {
    yield { time: asTime(record.timestamp), id: asText(record.id) || undefined, sidechain, ...happening };
  }
}

function* happenings({ type, data }: Foreign, state: State): Generator<Happening & { id?: string }> {
  switch (type) {
    case "session.start":
    case "session.resume":
    case "session.context_changed": {
      const { cwd, branch, headCommit, repository } = data.context ?? data;
      const [folder, ref, commit, remote, version] = [cwd, branch, headCommit, repository, data.copilotVersion]
        .map((value) => asText(value) || undefined);
      if (type === "session.start") state.start = asText(data.startTime);
      return yield { kind: "context", folder, branch: ref, commit, remote, version };
    }
    case "user.message": {
      const typed = (data.source ?? "user") === "user" && !data.isAutopilotContinuation;
      if (typed && asText(data.content)) yield { kind: "prompt", text: data.content };
      return;
    }
    case "assistant.message":
      if (asText(data.content)) yield { kind: "answer", text: data.content, model: asText(data.model) || undefined };
      return;
    case "tool.execution_start":
      yield toolCall(data.toolName, data.toolCallId, data.arguments, SHELLS);
      if (data.toolName === "task") yield { kind: "subagent", text: asText(data.arguments?.description) };
      return;
    case "tool.execution_complete": {
      const failed = data.success === false || Boolean(data.shellExecution?.exitCode), edits = asList(data.fileEdits);
      const text = asText(data.result?.content ?? data.error?.message);
      yield { kind: "output", callId: asText(data.toolCallId), text, failed };
      const diff = edits.length === 1 ? /^@@ [^]*/m.exec(asText(data.result?.detailedContent))?.[0] : undefined;
      for (const { path, kind } of edits) {
        yield {
          kind: "edit",
          path: asText(path),
          before: kind === "create" ? null : undefined,
          replacements: diffReplacements(diff),
        };
      }
      return;
    }
    case "session.usage_record":
      state.itemized = true;
      return yield usage(data.usage.model, data.usage);
    case "session.compaction_complete":
      if (data.success === false) return;
      yield { kind: "compaction", text: asText(data.summaryContent) };
      if (state.itemized && data.compactionTokensUsed) {
        yield usage(data.compactionTokensUsed.model, data.compactionTokensUsed);
      }
      return;
    case "session.shutdown":
      // Earlier releases record only running totals, so each takes the place of the one before.
      for (const [model, metrics] of state.itemized || !state.start ? [] : Object.entries<Foreign>(data.modelMetrics)) {
        yield { ...usage(model, metrics.usage), id: `${state.start} ${model}` };
      }
      return;
    case "session.title_changed":
      return yield { kind: "title", text: asText(data.title) };
    case "session.error":
      if (/^(rate_limit|quota)$/.test(data.errorType)) yield { kind: "limit", text: asText(data.message) };
  }
}

/** Copilot counts cached tokens as input too. */
function usage(model: unknown, counts: Foreign): Happening {
  const cacheRead = asCount(counts.cacheReadTokens), cacheWrite = asCount(counts.cacheWriteTokens);
  const input = asCount(counts.inputTokens - cacheRead - cacheWrite), output = asCount(counts.outputTokens);
  return { kind: "usage", model: asText(model) || undefined, tokens: { input, output, cacheRead, cacheWrite } };
}
