import { join } from "node:path";
import { additionalContext, type Hooks } from "../../contract/hooks.ts";

export const hooks: Hooks = {
  files: ({ home, env }) => [join(env.GEMINI_CLI_HOME || home, ".gemini", "settings.json")],
  layout: "groups",
  events: { start: "SessionStart", prompt: "BeforeAgent" },
  signs: { SessionStart: "idle", BeforeAgent: "working", Notification: "waiting", AfterAgent: "idle" },
  entry: (line) => ({ type: "command", name: "aht", command: line("powershell") }),
  showsMessages: true,
  addContext: additionalContext,
};
