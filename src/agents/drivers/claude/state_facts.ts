import type { StateFacts } from "../../state_facts.ts";
import { settingsIn } from "../../shared/user_settings.ts";
import { inHome } from "./layout.ts";

export const stateFacts: StateFacts = {
  folder: (store) => inHome(store, "sessions"),
  wantsRemoteControl: (store) => settingsIn(inHome(store))?.remoteControlAtStartup === true,
};
