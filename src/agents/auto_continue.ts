import type { Store } from "./contract/agent.ts";
import type { jsonSetting } from "./shared/json_settings.ts";

export type AutoContinue = (store: Store) => ReturnType<typeof jsonSetting>;

/** The agents with a switch that makes them go on by themselves once a usage limit has ended. */
export const AUTO_CONTINUE: Readonly<Record<string, (() => Promise<{ autoContinue: AutoContinue }>) | undefined>> = {
  claude: () => import("./drivers/claude/auto_continue.ts"),
};
