import { asCount, asText, type Foreign } from "../../../base/json.ts";
import type { State, Unplaced } from "../../shared/read_records.ts";

/** A call as later releases record it. A count of the same call follows. */
export function recordedUsage({ usage, model, response_id }: Foreign, state: State): Unplaced[] {
  state.recorded = signature(usage);
  state.calls = asCount(state.calls) + 1;
  return [usageEvent(usage, asText(response_id) || `${state.origin} ${state.calls}`, model ?? state.model, state)];
}

/**
 * Codex writes the last count again whenever its rate limits change; the running total tells a new one. A fork repeats
 * the counts under new times, so a call is named by its place in the line of sessions that began at `origin`.
 */
export function countedUsage(info: Foreign, state: State): Unplaced[] {
  const last = info?.last_token_usage;
  const total = info?.total_token_usage?.total_tokens;
  if (!last || total === state.total) return [];
  state.total = total;
  const isEstimate = !last.input_tokens && !last.output_tokens;
  if (isEstimate || state.awaitsModel || signature(last) === state.recorded) return [];
  state.calls = asCount(state.calls) + 1;
  return [usageEvent(last, `${state.origin} ${state.calls} ${total} ${signature(last)}`, state.model, state)];
}

function signature({ input_tokens, cached_input_tokens, output_tokens }: Foreign): string {
  return `${input_tokens} ${cached_input_tokens} ${output_tokens}`;
}

/** Codex counts cached tokens as input too. */
function usageEvent(counts: Foreign, id: string, model: unknown, state: State): Unplaced {
  const cacheRead = asCount(counts.cached_input_tokens);
  const cacheWrite = asCount(counts.cache_write_input_tokens);
  const input = asCount(counts.input_tokens - cacheRead - cacheWrite);
  return {
    kind: "usage",
    id,
    model: asText(model) || undefined,
    provider: asText(state.provider) || undefined,
    serviceTier: state.serviceTier === "default" ? undefined : asText(state.serviceTier) || undefined,
    tokens: { input, output: asCount(counts.output_tokens), cacheRead, cacheWrite },
  };
}
