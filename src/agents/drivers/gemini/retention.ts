import { dirname, join } from "node:path";
import { asCount, asText, type Foreign } from "../../../base/json.ts";
import type { Store } from "../../contract/agent.ts";
import { jsonSetting } from "../../shared/json_settings.ts";
import type { Retention } from "../../contract/retention.ts";

const AT = ["general", "sessionRetention"], USUAL_DAYS = 30;
const DAYS_IN: Record<string, number> = { h: 1 / 24, d: 1, w: 7, m: 30 };

export function retention({ root }: Store): Retention {
  // The store of the macOS sandbox, below `.cache`, goes by the settings of the usual one.
  const file = join(dirname(root).replace(/[\\/]\.cache(?=[\\/]\.gemini$)/, ""), "settings.json"),
    rules: Foreign = jsonSetting(file, ...AT).value;
  const [, amount, unit] = /^(\d+)([hdwm])$/.exec(asText(rules?.maxAge)) ?? [];
  return {
    what: "sessions",
    sessions: true,
    ...rules?.enabled === false ? {} : {
      days: unit ? Number(amount) * DAYS_IN[unit] : USUAL_DAYS,
      most: asCount(rules?.maxCount) || undefined,
    },
    file,
    setting: AT.join("."),
    keep: () => jsonSetting(file, ...AT, "enabled").set(false),
  };
}
