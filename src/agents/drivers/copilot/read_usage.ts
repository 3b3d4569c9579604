// Later releases record each model call. Earlier ones record the output tokens of each answer, and all else only as
// totals when the program ends, which a crash or /new leaves out.
import { asCount, asText, type Foreign } from "../../../base/json.ts";
import type { Tokens } from "../../contract/events.ts";
import type { State, Unplaced } from "../../shared/read_records.ts";

type ByModel<T> = Record<string, T>;
type Counts = { [name in keyof Tokens]: number };

const NONE: Counts = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** Must see every record, to know the model in use. */
export function usageEvents({ type, data, id }: Foreign, state: State): Unplaced[] {
  const named = asText(data?.newModel ?? data?.selectedModel ?? (data?.parentToolCallId ? "" : data?.model));
  if (named && !type.startsWith("subagent.")) state.model = named;
  switch (type) {
    case "session.usage_record":
      state.itemized = true;
      return [usage(data.usage.model, tokensOf(data.usage))];
    case "session.compaction_complete": {
      const used = data.compactionTokensUsed;
      return used ? [usage(used.model ?? state.model, tokensOf(used))] : [];
    }
    case "assistant.message":
      return state.itemized ? [] : answerUsage(asText(data.model ?? state.model), asCount(data.outputTokens), state);
    case "session.shutdown":
      return state.itemized ? [] : remainingUsage(data.modelMetrics ?? {}, asText(id), state);
    case "session.resume":
      // The run before has left no totals, if its answers are still here.
      state.answered = undefined;
      return [];
    default:
      return [];
  }
}

function usage(model: unknown, tokens: Tokens): Unplaced & { kind: "usage" } {
  return { kind: "usage", model: asText(model) || undefined, tokens };
}

/** Copilot counts cached tokens as input too. */
function tokensOf(counts: Foreign): Counts {
  const cacheRead = asCount(counts.cacheReadTokens ?? counts.cachedInput);
  const cacheWrite = asCount(counts.cacheWriteTokens);
  const input = asCount((counts.inputTokens ?? counts.input) - cacheRead - cacheWrite);
  return { input, output: asCount(counts.outputTokens ?? counts.output), cacheRead, cacheWrite };
}

function answerUsage(model: string, output: number, state: State): Unplaced[] {
  if (output === 0) return [];
  const answered = (state.answered ??= {}) as ByModel<number>;
  answered[model] = (answered[model] ?? 0) + output;
  return [usage(model, { ...NONE, output })];
}

/** What a run's totals hold beyond the answers that were counted one by one. */
function remainingUsage(metrics: Foreign, id: string, state: State): Unplaced[] {
  const answered = (state.answered ?? {}) as ByModel<number>;
  const earlier = (state.totals ?? {}) as ByModel<Counts>;
  const totals = Object.fromEntries(
    Object.entries<Foreign>(metrics).map(([model, one]) => [model, tokensOf(one.usage)]),
  );
  state.answered = undefined;
  state.totals = totals;
  const answeredOutput = sum(Object.values(answered));
  // In some releases the totals go on from those of the run before, and in others they begin anew.
  const goesOn = answeredOutput + outputOf(earlier) <= outputOf(totals) &&
    (answeredOutput > 0 || isSame(totals, earlier));
  const before = goesOn ? earlier : {};
  // An answer may have been counted under another model than the totals name.
  let outputLeft = outputOf(totals) - outputOf(before) - answeredOutput;
  return Object.entries(totals).flatMap(([model, total]) => {
    const tokens = difference(total, before[model] ?? NONE);
    tokens.output = asCount(Math.min(tokens.output - (answered[model] ?? 0), outputLeft));
    outputLeft -= tokens.output;
    return sum(Object.values(tokens)) > 0
      ? [{ ...usage(model, tokens), id: id ? `${id} ${model}` : undefined, summed: true }]
      : [];
  });
}

function sum(counts: number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}

function outputOf(totals: ByModel<Counts>): number {
  return sum(Object.values(totals).map(({ output }) => output));
}

function isSame(a: ByModel<Counts>, b: ByModel<Counts>): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

function difference(total: Counts, before: Counts): Counts {
  return {
    input: asCount(total.input - before.input),
    output: asCount(total.output - before.output),
    cacheRead: asCount(total.cacheRead - before.cacheRead),
    cacheWrite: asCount(total.cacheWrite - before.cacheWrite),
  };
}
