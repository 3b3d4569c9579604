import { join } from "node:path";
import type { HookFacts } from "../../hook_facts.ts";

export const hooks: HookFacts = {
  files: ({ home }) => [join(home, ".cursor", "hooks.json")],
  layout: "list",
  events: { start: "sessionStart", prompt: "beforeSubmitPrompt" },
  entry: (line) => ({ command: line("powershell") }),
};
