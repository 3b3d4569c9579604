import { jsonSetting } from "./json_settings.ts";
import type { Retention } from "../contract/retention.ts";

/** A hundred years, since such a setting has no word for "never". */
const USUAL_DAYS = 30, FOREVER_DAYS = 36_500;

/** A clean-up that a number of days in a JSON file decides. */
export function cleanupPeriod(file: string, ...at: string[]): Omit<Retention, "what" | "sessions"> {
  const { value = USUAL_DAYS, set } = jsonSetting(file, ...at), setting = at.join(".");
  const days = typeof value === "number" && value >= 0 ? value : USUAL_DAYS;
  const warning = days === 0
    ? `${setting} is 0, which does not mean "keep forever". It is the shortest period, not the longest.`
    : value !== days
    ? `${setting} is ${JSON.stringify(value)}, which is not a number of days, so the default is assumed.`
    : undefined;
  return { days: days < FOREVER_DAYS ? days : undefined, file, setting, warning, keep: () => set(FOREVER_DAYS) };
}
