import { join } from "node:path";
import type { HookFacts } from "../../hook_facts.ts";

export const hooks: HookFacts = {
  files: ({ home, env }) => [join(env.GEMINI_CLI_HOME || home, ".gemini", "settings.json")],
  layout: "groups",
  events: { start: "SessionStart", prompt: "BeforeAgent" },
  signs: { SessionStart: "idle", BeforeAgent: "working", Notification: "waiting", AfterAgent: "idle" },
  entry: (line) => ({ type: "command", name: "aht", command: line("powershell") }),
  showsMessages: true,
};
