import type { Settings } from "../../../base/settings.ts";
import type { Context } from "../../../projects/context.ts";
import type { Usage } from "../../ledger/facts.ts";
import { listedRates } from "./listed_rates.ts";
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
  const chosen = usages.map((usage) => chosenFor(priceName(usage)));
  const questions = usages.map((usage, i) => {
    const model = chosen[i];
    return typeof model === "string" ? { ...usage, model, provider: "", serviceTier: "" } : usage;
  });
  const listed = await listedRates(context.dataFolder, questions);
  return usages.map((usage, i) => {
    const price = chosen[i];
    const rates = typeof price === "object" ? ratesFrom(price) : listed[i];
    return rates && costAt(rates, usage);
  });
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
