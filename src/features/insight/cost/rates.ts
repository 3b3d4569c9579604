import type { Usage } from "../../ledger/facts.ts";

/** Dollars for one token of each kind, and for a call as such. */
export interface Rates {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  cacheWriteHour: number;
  call: number;
}

/** What was asked of whom. */
export type Offer = Pick<Usage, "model" | "provider" | "serviceTier">;

/** When an offer's price has changed. */
export interface Schedule {
  /** The moments from which a new price held. */
  changes: number[];
  /** It also depends on the time of day. */
  hourly: boolean;
}

export function costAt(rates: Rates, usage: Usage): number {
  const forAnHour = Math.min(usage.cacheWriteHour, usage.cacheWrite);
  return usage.input * rates.input + usage.output * rates.output + usage.cacheRead * rates.cacheRead +
    (usage.cacheWrite - forAnHour) * rates.cacheWrite + forAnHour * rates.cacheWriteHour + usage.calls * rates.call;
}
