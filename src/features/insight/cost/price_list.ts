// Asks the price list, which takes several Deno start-ups to load.
import { calcPrice, type ModelInfo, type PriceOptions } from "@pydantic/genai-prices";
import type { Offer, Rates, Schedule } from "./rates.ts";

interface Listed {
  name: string;
  options: PriceOptions;
  info: ModelInfo;
}

/** The provider's own price comes first, then that of the model's maker, then that of a reseller. */
function find({ model, provider, serviceTier }: Offer): Listed | undefined {
  const bare = model.split("/").at(-1)!;
  const candidates: [name: string, providerId?: string][] = [
    [model, provider || undefined],
    [bare],
    // Cursor puts the version before the family.
    [bare.replace(/^claude-(\d[\d.]*)-([a-z]+)/, "claude-$2-$1")],
    [bare, "aws"],
    [model, "openrouter"],
  ];
  for (const [name, providerId] of candidates) {
    const info = calcPrice({}, name, { providerId })?.model;
    if (!info) continue;
    if (!serviceTier) return { name, info, options: { providerId } };
    const priceContext = info.price_variants?.find(({ when }) => Object.values(when).includes(serviceTier))?.when;
    if (priceContext) return { name, info, options: { providerId, priceContext } };
  }
}

/** Null for an offer that the list does not have. */
export function scheduleOf(offer: Offer): Schedule | null {
  const info = find(offer)?.info;
  // An entry without any price would come out as free.
  if (!info || Object.keys(info.prices).length === 0) return null;
  const prices = [...Array.isArray(info.prices) ? info.prices : [], ...info.price_variants ?? []];
  const constraints = prices.flatMap(({ constraint }) => constraint ?? []);
  return {
    changes: constraints.flatMap((when) => when.type === "start_date" ? Date.parse(when.start_date) : []),
    hourly: constraints.some(({ type }) => type === "time_of_date"),
  };
}

/** Within a context tier each token of a kind costs the same, so the list's price of sample calls gives the rates. */
export function ratesOf(offer: Offer, contextTier: number, time: number): Rates {
  const { name, options } = find(offer)!;
  const price = (usage: Record<string, number>) =>
    calcPrice(usage, name, { ...options, timestamp: new Date(time) })!.total_price;
  const size = contextTier + 1;
  const call = price({});
  const rate = (usage: Record<string, number>) => (price({ input_tokens: size, ...usage }) - call) / size;
  return {
    input: rate({}),
    output: rate({ output_tokens: size }) - rate({}),
    cacheRead: rate({ cache_read_tokens: size }),
    cacheWrite: rate({ cache_write_tokens: size }),
    cacheWriteHour: rate({ cache_write_tokens: size, cache_write_1h_tokens: size }),
    call,
  };
}
