// The price list's answers, kept in cache/prices.json so that most reports need not load it.
import { join } from "node:path";
import manifest from "../../../../deno.json" with { type: "json" };
import { attempt } from "../../../base/errors.ts";
import { readText, writeAtomic } from "../../../base/files.ts";
import { parseObject } from "../../../base/json.ts";
import { DAY } from "../../../base/time.ts";
import { VERSION } from "../../../base/version.ts";
import type { Offer, Rates, Schedule } from "./rates.ts";

/** deno.json names an exact version, so another list never meets these answers. */
export const PRICE_LIST = manifest.imports["@pydantic/genai-prices"].replace("npm:", "");
const SOURCE = `aht ${VERSION}, ${PRICE_LIST}`;

interface Answers {
  source: string;
  /** Null for an offer with no price. */
  offers: Record<string, (Schedule & { rates: Record<string, Rates> }) | null>;
}

export interface Question extends Offer {
  contextTier: number;
  time: number;
}

/** For each question its rates, or undefined where the list has no price. */
export async function listedRates(dataFolder: string, questions: readonly Question[]): Promise<(Rates | undefined)[]> {
  const path = join(dataFolder, "cache", "prices.json");
  const stored = parseObject(attempt(() => readText(path)) ?? "");
  const answers: Answers = stored?.source === SOURCE && stored.offers ? stored : { source: SOURCE, offers: {} };
  const found: (Rates | undefined)[] = [];
  let list: typeof import("./price_list.ts") | undefined;
  for (const question of questions) {
    const key = `${question.provider} ${question.model} ${question.serviceTier}`;
    if (answers.offers[key] === undefined) {
      list ??= await import("./price_list.ts");
      const schedule = list.scheduleOf(question);
      answers.offers[key] = schedule && { ...schedule, rates: {} };
    }
    const offer = answers.offers[key];
    const occasion = offer ? occasionOf(offer, question) : "";
    if (offer && !offer.rates[occasion]) {
      list ??= await import("./price_list.ts");
      offer.rates[occasion] = list.ratesOf(question, question.contextTier, question.time);
    }
    found.push(offer?.rates[occasion]);
  }
  if (list) attempt(() => writeAtomic(path, JSON.stringify(answers), { durable: false }));
  return found;
}

/** The same for all calls to which the same rates apply. */
function occasionOf({ changes, hourly }: Schedule, { contextTier, time }: Question): string {
  return `${contextTier} ${changes.filter((start) => start <= time).length} ${hourly ? time % DAY : 0}`;
}
