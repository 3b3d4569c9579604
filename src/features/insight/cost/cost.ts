import type { Settings } from "../../../base/settings.ts";
import type { Context } from "../../../projects/context.ts";
import type { Usage } from "../../ledger/facts.ts";
import { ListedRates } from "./listed_rates.ts";
import { costAt, type Rates } from "./rates.ts";

type Prices = Settings["model_prices"];

const MILLION = 1e6;

/** How a report and the setting `model_prices` name what was used: `gpt-5`, `gpt-5 (priority)`. */
export function priceName({ model, serviceTier }: Usage): string {
  return `${model || "(no model)"}${serviceTier && ` (${serviceTier})`}`;
}

/** The API price in dollars of each usage, or undefined where neither the setting nor the price list has one. */
export async function costsOf(context: Context, usages: readonly Usage[]): Promise<(number | undefined)[]> {
  const chosenFor = chooser(context.settings.model_prices);
  const list = new ListedRates(context.dataFolder);
  const costs = new Map<Usage, number>();
  const byOffer = Map.groupBy(usages, (usage) => `${usage.model} ${usage.provider} ${usage.serviceTier}`);
  for (const alike of byOffer.values()) {
    const price = chosenFor(priceName(alike[0]));
    const offer = typeof price === "string" ? { model: price, provider: "", serviceTier: "" } : alike[0];
    const rated = typeof price === "object"
      ? [{ rates: ratesFrom(price), usages: alike }]
      : await list.rate(offer, alike);
    for (const { rates, usages } of rated) usages.forEach((usage) => costs.set(usage, costAt(rates, usage)));
  }
  list.save();
  return usages.map((usage) => costs.get(usage));
}

/** An exact name comes first, and then the longest pattern. */
function chooser(prices: Prices): (name: string) => Prices[string] | undefined {
  const stars = (name: string) => Number(name.includes("*"));
  const patterns = Object.entries(prices)
    .sort(([a], [b]) => stars(a) - stars(b) || b.length - a.length)
    .map(([name, price]) => ({
      pattern: new RegExp(`^${name.split("*").map(RegExp.escape).join(".*")}$`, "i"),
      price,
    }));
  return (name) => patterns.find(({ pattern }) => pattern.test(name))?.price;
}

function ratesFrom(price: Exclude<Prices[string], string>): Rates {
  const cacheWrite = (price.cache_write ?? price.input) / MILLION;
  return {
    input: price.input / MILLION,
    output: price.output / MILLION,
    cacheRead: (price.cache_read ?? price.input) / MILLION,
    cacheWrite,
    cacheWriteHour: price.cache_write_1h === undefined ? cacheWrite : price.cache_write_1h / MILLION,
    call: 0,
  };
}
