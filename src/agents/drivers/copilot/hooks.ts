import { join } from "node:path";
import { HOOK_TIMEOUT_SECONDS, type Hooks } from "../../contract/hooks.ts";

export const hooks: Hooks = {
  // Every file in that folder counts, so aht has one of its own.
  files: ({ home, env }) => [join(env.COPILOT_HOME || join(home, ".copilot"), "hooks", "aht.json")],
  depth: 2,
  layout: "list",
  events: { start: "sessionStart", prompt: "userPromptSubmitted" },
  entry: (line) => ({
    type: "command",
    bash: line("bash"),
    powershell: line("powershell"),
    timeoutSec: HOOK_TIMEOUT_SECONDS,
  }),
  addContext: (text) => ({ additionalContext: text }),
};
