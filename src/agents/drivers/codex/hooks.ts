import { dirname, join } from "node:path";
import { additionalContext, HOOK_TIMEOUT_SECONDS, type Hooks } from "../../contract/hooks.ts";

export const hooks: Hooks = {
  files: (_, roots) => roots.map((root) => join(dirname(root), "hooks.json")),
  layout: "groups",
  events: { start: "SessionStart", prompt: "UserPromptSubmit" },
  signs: { PermissionRequest: "waiting" },
  entry: (line) => ({ type: "command", command: line("powershell"), timeout: HOOK_TIMEOUT_SECONDS }),
  showsMessages: true,
  trustStep: 'Codex runs a new hook only once you have accepted it: start codex, and answer "Hooks need review".',
  addContext: additionalContext,
};
