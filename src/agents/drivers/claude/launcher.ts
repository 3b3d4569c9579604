import type { Intent, Launcher } from "../../contract/agent.ts";

export const launcher: Launcher = {
  command,
  services: ["mcp", "daemon", "--chrome-native-host"],
  switches: [
    "--dangerously-skip-permissions",
    "--allow-dangerously-skip-permissions",
    "--chrome",
    "--no-chrome",
    "--verbose",
  ],
  options: ["--permission-mode", "--model", "--effort", "--agent"],
  lists: ["--add-dir"],
  homeVariable: "CLAUDE_CONFIG_DIR",
  editFlags: ["--permission-mode", "acceptEdits"],
};

function command(intent: Intent): string[] {
  const session = intent.session ? ["--resume", intent.session] : [];
  return [
    "claude",
    ...session,
    ...intent.do === "headless" ? ["-p"] : [],
    ...intent.prompt ? ["--", intent.prompt] : [],
  ];
}
