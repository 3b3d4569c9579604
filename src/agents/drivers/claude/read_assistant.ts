// The model's side of a transcript.
import { asCount, asList, asText, type Foreign } from "../../../base/json.ts";
import type { EventBody } from "../../contract/events.ts";
import { argumentText, contentText, todoList, toolCall } from "../../shared/event_shapes.ts";
import { type HeldRecords, unknown, type Unplaced } from "../../shared/read_records.ts";

/** Tools whose result is read together with the call. */
const AWAITED = /^(Write|Edit|MultiEdit|NotebookEdit|ExitPlanMode|exit_plan_mode|AskUserQuestion)$/;

export function* assistantEvents(record: Foreign, held: HeldRecords): Generator<Unplaced> {
  const { message } = record;
  if (record.isApiErrorMessage) return yield* limitEvents(record);
  if (message.model === "<synthetic>") return;
  const model = asText(message.model) || undefined;
  const blocks = typeof message.content === "string" ? [{ type: "text", text: message.content }] : message.content;
  for (const block of asList(blocks)) yield* blockEvents(block, model, held);
  // One model call is written as a line for each content block, and each repeats its usage.
  yield* usageEvents(message.usage, model, asText(message.id ?? record.uuid));
}

function limitEvents({ message, apiError, error, quotaLimits }: Foreign): EventBody[] {
  const text = contentText(message.content);
  // The first releases say it only in words, with the time of the reset after a bar.
  const resetsAt = asCount(quotaLimits?.resetsAt) || Number(/limit reached\|(\d+)/.exec(text)?.[1] ?? 0);
  const isLimit = apiError === "usage_limit_reached" || error === "rate_limit" || /limit reached/.test(text);
  return isLimit ? [{ kind: "limit", text, resetsAt: resetsAt * 1000 || undefined }] : [];
}

function* blockEvents(block: Foreign, model: string | undefined, held: HeldRecords): Generator<EventBody> {
  switch (block.type) {
    case "text":
      if (asText(block.text)) yield { kind: "answer", text: block.text, model };
      return;
    case "thinking":
    case "redacted_thinking":
      return yield { kind: "thinking", text: asText(block.thinking) };
    case "tool_use":
    case "server_tool_use":
    case "mcp_tool_use":
      return yield* toolUse(block, held);
    default:
      if (!asText(block.type).endsWith("_tool_result")) return yield unknown("assistant", block.type);
      // A tool that ran on the provider's side.
      yield { kind: "output", callId: asText(block.tool_use_id), text: serverResultText(block.content) };
  }
}

function serverResultText(content: Foreign): string {
  const results = [content].flat().map((result) => result?.text ?? [result?.title, result?.url, result?.stdout]);
  return argumentText(results);
}

function* toolUse({ id, name, input }: Foreign, held: HeldRecords): Generator<EventBody> {
  yield toolCall(name, id, input, /^(Bash|PowerShell)$/, ["file_path", "notebook_path"]);
  if (AWAITED.test(name)) held.hold(asText(id));
  if (name === "Agent" || name === "Task") {
    yield { kind: "subagent", text: asText(input?.description ?? input?.prompt) };
  }
  if (name === "TodoWrite") yield todoList(input?.todos, "content");
}

/** A call's totals leave out those of its iterations that an advisor or a compaction made. */
export function usageEvents(usage: Foreign, model: string | undefined, id: string): Unplaced[] {
  if (!usage) return [];
  const events = [usageEvent(usage, model, id)];
  for (const [index, iteration] of asList(usage.iterations).entries()) {
    if (iteration?.type !== "advisor_message" && iteration?.type !== "compaction") continue;
    events.push(usageEvent(iteration, asText(iteration.model) || model, id && `${id} ${index}`));
  }
  return events;
}

function usageEvent(usage: Foreign, model: string | undefined, id: string): Unplaced {
  const tier = usage.speed === "fast" ? "fast" : asText(usage.service_tier);
  return {
    kind: "usage",
    id: id || undefined,
    model,
    tokens: {
      input: asCount(usage.input_tokens),
      output: asCount(usage.output_tokens),
      cacheRead: asCount(usage.cache_read_input_tokens),
      cacheWrite: asCount(usage.cache_creation_input_tokens),
    },
    cacheWriteHour: asCount(usage.cache_creation?.ephemeral_1h_input_tokens) || undefined,
    serviceTier: tier === "standard" ? undefined : tier || undefined,
  };
}
