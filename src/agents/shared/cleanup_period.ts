import type { Json } from "../../base/json.ts";
import type { Retention } from "../contract/retention.ts";
import { jsonSetting } from "./json_settings.ts";

const DEFAULT_DAYS = 30;
/** A hundred years, since such a setting has no word for "never". */
const FOREVER_DAYS = 36_500;

/** A clean-up whose period is a number of days in a JSON file. */
export function cleanupPeriod(file: string, ...at: string[]): Omit<Retention, "what" | "sessions"> {
  const { value = DEFAULT_DAYS, set } = jsonSetting(file, ...at);
  const setting = at.join(".");
  const days = typeof value === "number" && value >= 0 ? value : DEFAULT_DAYS;
  const warning = warningFor(setting, value, days);
  return { days: days < FOREVER_DAYS ? days : undefined, file, setting, warning, keep: () => set(FOREVER_DAYS) };
}

function warningFor(setting: string, value: Json, days: number): string | undefined {
  if (days === 0) {
    return `${setting} is 0, which does not mean "keep forever". It is the shortest period, not the longest.`;
  }
  if (value === days) return undefined;
  return `${setting} is ${JSON.stringify(value)}, which is not a number of days, so the default is assumed.`;
}
