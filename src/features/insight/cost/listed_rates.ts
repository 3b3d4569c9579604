// The price list's answers, kept in cache/prices.json so that most reports need not load it.
import { join } from "node:path";
import manifest from "../../../../deno.json" with { type: "json" };
import { attempt } from "../../../base/errors.ts";
import { readText, writeAtomic } from "../../../base/files.ts";
import { parseObject } from "../../../base/json.ts";
import { DAY } from "../../../base/time.ts";
import { VERSION } from "../../../base/version.ts";
import type { Usage } from "../../ledger/facts.ts";
import type { Offer, Rates, Schedule } from "./rates.ts";

/** deno.json names an exact version, so another list never meets these answers. */
export const PRICE_LIST = manifest.imports["@pydantic/genai-prices"].replace("npm:", "");
const SOURCE = `aht ${VERSION}, ${PRICE_LIST}`;

interface Answers {
  source: string;
  /** Null for an offer with no price. */
  offers: Record<string, (Schedule & { rates: Record<string, Rates> }) | null>;
}

export class ListedRates {
  private readonly path: string;
  private readonly answers: Answers;
  private isChanged = false;

  constructor(dataFolder: string) {
    this.path = join(dataFolder, "cache", "prices.json");
    const stored = parseObject(attempt(() => readText(this.path)) ?? "");
    this.answers = stored?.source === SOURCE && stored.offers ? stored : { source: SOURCE, offers: {} };
  }

  /** Sorts the usages of one offer by the rates that apply to them. Empty where the list has no price. */
  async rate(offer: Offer, usages: readonly Usage[]): Promise<{ rates: Rates; usages: Usage[] }[]> {
    const { offers } = this.answers;
    const key = `${offer.provider} ${offer.model} ${offer.serviceTier}`;
    if (offers[key] === undefined) {
      const schedule = (await this.list()).scheduleOf(offer);
      offers[key] = schedule && { ...schedule, rates: {} };
    }
    const known = offers[key];
    if (!known) return [];
    const rated = [];
    for (const [occasion, alike] of Map.groupBy(usages, (usage) => occasionOf(known, usage))) {
      known.rates[occasion] ??= (await this.list()).ratesOf(offer, alike[0].contextTier, alike[0].time);
      rated.push({ rates: known.rates[occasion], usages: alike });
    }
    return rated;
  }

  save(): void {
    if (this.isChanged) attempt(() => writeAtomic(this.path, JSON.stringify(this.answers), { durable: false }));
  }

  private list(): Promise<typeof import("./price_list.ts")> {
    this.isChanged = true;
    return import("./price_list.ts");
  }
}

/** The same for all calls to which the same rates apply. */
function occasionOf({ changes, hourly }: Schedule, { contextTier, time }: Usage): string {
  return `${contextTier} ${changes.filter((start) => start <= time).length} ${hourly ? time % DAY : 0}`;
}
