import type { Intent, Launcher } from "../../contract/agent.ts";

export const launcher: Launcher = {
  command,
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
  editFlags: ["--sandbox", "workspace-write"],
};

function command(intent: Intent): string[] {
  const headless = intent.do === "headless" ? ["exec", "--skip-git-repo-check"] : [];
  const session = intent.session ? ["resume", intent.session] : [];
  return ["codex", ...headless, ...session, ...intent.prompt ? ["--", intent.prompt] : []];
}
