import type { Json } from "../../base/json.ts";
import type { Unit } from "../../plan/steps.ts";
import type { Store } from "./store.ts";

/** The agent's own settings that aht shows or sets. */
export interface Preferences {
  /** The switch that makes it go on by itself once a usage limit has ended. */
  autoContinue?(store: Store): AgentSetting;
  /** Whether the user has set every session to start with Remote Control. */
  wantsRemoteControl?(store: Store): boolean;
}

export interface AgentSetting {
  /** Undefined when it is not set. */
  value?: Json;
  /** Plans a change of it. */
  set(value: Json): Unit;
}
