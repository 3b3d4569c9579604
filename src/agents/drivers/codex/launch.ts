import type { LaunchFacts } from "../../launch_facts.ts";

export const launch: LaunchFacts = {
  programs: ["codex"],
  services: ["app-server", "mcp-server"],
  switches: [
    "--dangerously-bypass-approvals-and-sandbox",
    "--yolo",
    "--full-auto",
    "--oss",
    "--search",
    "--no-alt-screen",
  ],
  options: ["--model", "-m", "--profile", "-p", "--sandbox", "-s", "--ask-for-approval", "-a", "--add-dir"],
  homeVariable: "CODEX_HOME",
};
