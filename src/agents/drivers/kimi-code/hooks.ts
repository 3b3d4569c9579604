import { join } from "node:path";
import { HOOK_TIMEOUT_SECONDS, type HookFacts } from "../../hook_facts.ts";

export const hooks: HookFacts = {
  files: ({ home, env }) => [join(env.KIMI_CODE_HOME || join(home, ".kimi-code"), "config.toml")],
  layout: "tables",
  events: { start: "SessionStart", prompt: "UserPromptSubmit" },
  // Any other key makes the whole file invalid.
  entry: (line) => ({ command: line("bash"), timeout: HOOK_TIMEOUT_SECONDS }),
};
