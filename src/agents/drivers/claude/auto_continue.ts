import type { AutoContinue } from "../../auto_continue.ts";
import { jsonSetting } from "../../shared/json_settings.ts";
import { inHome } from "./layout.ts";

export const autoContinue: AutoContinue = (store) =>
  jsonSetting(inHome(store, "settings.json"), "autoContinueAtUsageLimit");
