import type { EventBody } from "../contract/events.ts";

const LIMIT = /\b429\b|rate.?limit|usage.?limit|quota|resource.?exhausted|too many requests/i;

/** The limit stop that a provider's error text stands for, if any. For agents that record only that text. */
export function limitStops(text: string): EventBody[] {
  return LIMIT.test(text) ? [{ kind: "limit", text }] : [];
}
