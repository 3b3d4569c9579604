import { join } from "node:path";
import type { Hooks } from "../../contract/hooks.ts";

export const hooks: Hooks = {
  files: ({ home }) => [join(home, ".cursor", "hooks.json")],
  layout: "list",
  events: { start: "sessionStart", prompt: "beforeSubmitPrompt" },
  entry: (line) => ({ command: line("powershell") }),
  addContext: (text) => ({ additional_context: text }),
};
