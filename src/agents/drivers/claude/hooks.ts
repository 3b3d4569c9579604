import { dirname, join } from "node:path";
import { additionalContext, HOOK_TIMEOUT_SECONDS, type Hooks } from "../../contract/hooks.ts";

export const hooks: Hooks = {
  files: (_, roots) => roots.map((root) => join(dirname(root), "settings.json")),
  layout: "groups",
  events: { start: "SessionStart", prompt: "UserPromptSubmit" },
  // One string rather than `args`, which older releases and the other agents that read this file do not know.
  entry: (line) => ({ type: "command", command: line("bash or powershell"), timeout: HOOK_TIMEOUT_SECONDS }),
  atPrompts: true,
  showsMessages: true,
  addContext: additionalContext,
};
