import { join } from "node:path";
import { additionalContext, type Hooks } from "../../contract/hooks.ts";

export const hooks: Hooks = {
  files: ({ home, env }) => [join(env.QWEN_HOME || join(home, ".qwen"), "settings.json")],
  layout: "groups",
  events: { start: "SessionStart", prompt: "UserPromptSubmit" },
  signs: { UserPromptSubmit: "working", PermissionRequest: "waiting", Stop: "idle" },
  entry: (line) => ({ type: "command", command: line("bash") }),
  showsMessages: true,
  addContext: additionalContext,
};
