import type { Preferences } from "../../contract/preferences.ts";
import { jsonSetting } from "../../shared/json_settings.ts";
import { settingsIn } from "../../shared/user_settings.ts";
import { inHome } from "./layout.ts";

export const preferences: Preferences = {
  autoContinue: (store) => jsonSetting(inHome(store, "settings.json"), "autoContinueAtUsageLimit"),
  wantsRemoteControl: (store) => settingsIn(inHome(store))?.remoteControlAtStartup === true,
};
