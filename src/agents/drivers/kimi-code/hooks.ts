import { join } from "node:path";
import { additionalContext, HOOK_TIMEOUT_SECONDS, type Hooks } from "../../contract/hooks.ts";

export const hooks: Hooks = {
  files: ({ home, env }) => [join(env.KIMI_CODE_HOME || join(home, ".kimi-code"), "config.toml")],
  layout: "tables",
  events: { start: "SessionStart", prompt: "UserPromptSubmit" },
  // Any other key makes the whole file invalid.
  entry: (line) => ({ command: line("bash"), timeout: HOOK_TIMEOUT_SECONDS }),
  addContext: additionalContext,
};
