import type { LaunchFacts } from "../../launch_facts.ts";

export const launch: LaunchFacts = {
  programs: ["claude"],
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
};
