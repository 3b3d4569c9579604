import { basename } from "node:path";
import { asCount, asList, asText, asTime, type Foreign } from "../../../base/json.ts";
import { blocks, type Line } from "../../../base/lines.ts";
import type { PackedFile } from "../../contract/bundle.ts";
import { contentText, type Cursor, type Event, type Happening, readRecords } from "../../contract/events.ts";
import { type State, todoList, toolCall } from "../../shared/event_shapes.ts";
import { TASK_LIST } from "./layout.ts";
import { diffReplacements } from "../../shared/edits.ts";

const INJECTED =
  /^\s*(<(command-|local-command-|bash-|task-notification|system-reminder)|\[Request interrupted by user)/;
/** Most of a transcript's bytes, and all of them repeats or vendor text. */
const NOISE = /^\{"type":"(api-request|queue-operation|call-started|file-history-snapshot)/;

export function read(file: PackedFile, cursor: Cursor): Iterable<Event> {
  if (file.name === TASK_LIST) return readRecords(file, cursor, taskList);
  if (file.role === "record") return largeResult(file, cursor);
  return readRecords(file, cursor, translate, (line: Line) => !NOISE.test(line.raw));
}

function taskList({ tasks, time }: Foreign): (Happening & { time: number })[] {
  return [{ ...todoList(tasks, "subject"), time }];
}

/** Output too large for the transcript, which holds only its beginning. */
function* largeResult(file: PackedFile, cursor: Cursor): Generator<Event> {
  const callId = basename(file.name).replace(/\.\w+$/, "");
  for (const { start, bytes } of blocks(file, cursor.offset)) {
    cursor.offset = start + bytes.length;
    yield { kind: "output", callId, text: bytes.toString(), offset: start };
  }
}

function translate(record: Foreign, state: State): Happening[] {
  const time = asTime(record.timestamp), sidechain = record.isSidechain === true || undefined;
  return happenings(record, state).map((happening) => {
    // One model call is written as a line for each content block, and each repeats its usage.
    const id = asText(happening.kind === "usage" ? record.message.id : record.uuid) || undefined;
    return Object.assign(happening, { time, id, sidechain });
  }).toArray();
}

function* happenings(record: Foreign, state: State): Generator<Happening> {
  const place = `${record.version} ${record.gitBranch}`;
  if (record.cwd && state.place !== place) {
    state.place = place;
    const [folder, branch, version] = [record.cwd, record.gitBranch, record.version].map((value) =>
      asText(value) || undefined
    );
    yield { kind: "context", folder, branch, version };
  }
  switch (record.type) {
    case "user":
      return yield* user(record);
    case "assistant":
      return yield* assistant(record);
    case "attachment": {
      // What the user typed while the agent was working.
      const { type, prompt, commandMode } = record.attachment, text = contentText(prompt);
      if (type === "queued_command" && commandMode === "prompt" && text && !INJECTED.test(text)) {
        yield { kind: "prompt", text };
      }
      return;
    }
    case "custom-title":
      return yield { kind: "title", text: asText(record.customTitle), chosen: true };
    case "ai-title":
    case "summary":
      return yield { kind: "title", text: asText(record.aiTitle ?? record.summary) };
    case "file-history-delta": {
      const path = asText(record.trackingPath), name = asText(record.backup.backupFileName);
      return yield { kind: "backup", path, file: name ? `file-history/${name}` : null, changed: true };
    }
  }
}

function* user(
  { message: { content }, isMeta, isCompactSummary, toolUseResult: result }: Foreign,
): Generator<Happening> {
  const results = asList(content).filter((block) => block?.type === "tool_result");
  for (const block of results) {
    yield {
      kind: "output",
      callId: asText(block.tool_use_id),
      text: contentText(block.content),
      failed: block.is_error === true,
    };
  }
  if (typeof result?.filePath === "string" && ("originalFile" in result || result.type === "create")) {
    const before = result.type === "create"
      ? null
      : typeof result.originalFile === "string"
      ? result.originalFile
      : undefined;
    const after = typeof result.content === "string" ? result.content : undefined;
    yield {
      kind: "edit",
      path: result.filePath,
      before,
      after,
      replacements: diffReplacements(unifiedDiff(result.structuredPatch)),
    };
  }
  if (results.length > 0 || isMeta) return;
  if (isCompactSummary) return yield { kind: "compaction", text: contentText(content) };
  const text = (typeof content === "string" ? [content] : asList(content).map((block) => asText(block?.text)))
    .filter((part) => part && !INJECTED.test(part)).join("\n");
  if (text) yield { kind: "prompt", text };
  else yield* ownCommand(contentText(content));
}

/** What the user ran with `!` or `/`, which is no prompt, and is worth finding again. */
function* ownCommand(text: string): Generator<Happening> {
  if (!/^<(bash|command)-/.test(text)) return;
  const part = (tag: string) => {
    const start = text.indexOf(`<${tag}>`), end = text.lastIndexOf(`</${tag}>`);
    return start < 0 ? "" : text.slice(start + tag.length + 2, end).trim();
  };
  const output = [part("bash-stdout"), part("bash-stderr")].filter(Boolean).join("\n");
  if (output) yield { kind: "output", text: output };
  else if (part("bash-input")) yield { kind: "call", tool: "Bash", text: part("bash-input"), shell: true };
  else if (part("command-args")) yield { kind: "call", tool: part("command-name"), text: part("command-args") };
}

function unifiedDiff(hunks: unknown): string | undefined {
  return asList(hunks).map(({ oldStart, oldLines, newStart, newLines, lines }) =>
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@\n${asList(lines).join("\n")}\n`
  ).join("") || undefined;
}

function* assistant({ message, isApiErrorMessage, apiError, error, quotaLimits }: Foreign): Generator<Happening> {
  if (isApiErrorMessage) {
    if (apiError !== "usage_limit_reached" && error !== "rate_limit") return;
    return yield {
      kind: "limit",
      text: contentText(message.content),
      resetsAt: asCount(quotaLimits?.resetsAt) * 1000 || undefined,
    };
  }
  if (message.model === "<synthetic>") return;
  const model = asText(message.model) || undefined, { usage } = message;
  for (const block of typeof message.content === "string" ? [{ text: message.content }] : asList(message.content)) {
    if (block?.type === "tool_use") yield* toolUse(block);
    else if (asText(block?.text)) yield { kind: "answer", text: block.text, model };
  }
  if (!usage) return;
  const tokens = {
    input: asCount(usage.input_tokens),
    output: asCount(usage.output_tokens),
    cacheRead: asCount(usage.cache_read_input_tokens),
    cacheWrite: asCount(usage.cache_creation_input_tokens),
  };
  yield { kind: "usage", model, tokens };
}

function* toolUse({ id, name, input }: Foreign): Generator<Happening> {
  yield toolCall(name, id, input, /^(Bash|PowerShell)$/, ["file_path", "notebook_path"]);
  if (name === "Agent" || name === "Task") {
    yield { kind: "subagent", text: asText(input?.description ?? input?.prompt) };
  }
  if (name === "TodoWrite") yield todoList(input?.todos, "content");
}
