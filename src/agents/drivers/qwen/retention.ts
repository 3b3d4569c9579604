import { join } from "node:path";
import { stat } from "../../../base/files.ts";
import { cleanupPeriod } from "../../shared/cleanup_period.ts";
import type { Retention } from "../../contract/retention.ts";
import type { Store } from "../../contract/agent.ts";
import { inHome } from "./layout.ts";
import { qwenHome } from "./places.ts";

export function retention(store: Store): Retention {
  // A runtime folder has no settings, and cannot be told from an account's home once its variable is unset.
  const own = inHome(store, "settings.json"), file = stat(own) ? own : join(qwenHome(store), "settings.json");
  const period = cleanupPeriod(file, "general", "cleanupPeriodDays");
  return { what: "file checkpoints and subagent logs", sessions: false, ...period };
}
