import { cleanupPeriod } from "../../shared/cleanup_period.ts";
import type { RetentionReader } from "../../contract/retention.ts";
import { inHome } from "./layout.ts";

export const retention: RetentionReader = (store) => ({
  what: "sessions",
  sessions: true,
  ...cleanupPeriod(inHome(store, "settings.json"), "cleanupPeriodDays"),
});
