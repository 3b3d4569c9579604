import * as v from "valibot";
import { parseObject } from "./json.ts";

/** The type of a setting. Its schema takes the value as JSON has it or as a person types it. */
export interface Kind<T> {
  /** What is allowed, in words that fit after "must be". */
  expects: string;
  /** Built on demand, since most runs check few settings or none. */
  schema(): v.GenericSchema<unknown, T>;
}

/** A schema that also takes text, which `read` turns into the value. */
function typed<T>(read: (text: string) => unknown, schema: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, T> {
  return v.pipe(v.unknown(), v.transform((value) => typeof value === "string" ? read(value.trim()) : value), schema);
}

export const flag: Kind<boolean> = {
  expects: "true or false",
  schema: () =>
    v.pipe(
      v.union([v.boolean(), v.number(), v.string()]),
      v.transform((value) => String(value).trim()),
      v.regex(/^(1|true|yes|on|0|false|no|off)$/i),
      v.transform((word) => /^(1|true|yes|on)$/i.test(word)),
    ),
};

const toNumber = (text: string): number => text === "" ? NaN : Number(text);

export function whole(least = 0): Kind<number> {
  return {
    expects: `a whole number of at least ${least}`,
    schema: () => typed(toNumber, v.pipe(v.number(), v.safeInteger(), v.minValue(least))),
  };
}

export const amount: Kind<number> = {
  expects: "a number of at least 0, with a point for decimals",
  schema: () => typed(toNumber, v.pipe(v.number(), v.finite(), v.minValue(0))),
};

export const text: Kind<string> = { expects: "text", schema: () => v.string() };

export function oneOf<const T extends string>(...words: T[]): Kind<T> {
  return {
    expects: `one of ${words.join(", ")}`,
    schema: () => typed((text) => text.toLowerCase(), v.picklist(words)),
  };
}

export const list: Kind<string[]> = {
  expects: "a list of text, as a,b or as a JSON array",
  schema: () =>
    typed(
      (text) =>
        text.startsWith("[")
          ? parseObject(`{"list":${text}}`)?.list
          : text.split(/,(?![^{]*\})/).map((item) => item.trim()).filter(Boolean),
      v.array(v.string()),
    ),
};

export function mapOf<T>(values: string, value: () => v.GenericSchema<unknown, T>): Kind<Record<string, T>> {
  return {
    expects: `a JSON object of names and ${values}`,
    schema: () =>
      typed(parseObject, v.pipe(v.unknown(), v.check((map) => !Array.isArray(map)), v.record(v.string(), value()))),
  };
}

/** Dollars for a million tokens. */
type ModelPrice = {
  input: number;
  output: number;
  cache_read?: number;
  cache_write?: number;
  cache_write_1h?: number;
};

export const modelPrices: Kind<Record<string, ModelPrice | string>> = mapOf(
  'prices such as {"input": 3, "output": 15, "cache_read": 0.3, "cache_write": 3.75}, or models that cost the same',
  () => {
    const price = amount.schema();
    const cached = { cache_read: v.optional(price), cache_write: v.optional(price), cache_write_1h: v.optional(price) };
    return v.union([v.strictObject({ input: price, output: price, ...cached }), v.pipe(v.string(), v.nonEmpty())]);
  },
);
