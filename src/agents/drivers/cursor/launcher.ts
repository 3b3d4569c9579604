import type { Intent, Launcher } from "../../contract/agent.ts";

export const launcher: Launcher = {
  command,
  switches: ["--force", "-f"],
  options: ["--model"],
};

/** Not its shorter name `agent`, which other programs have too. */
function command(intent: Intent): string[] {
  return [
    "cursor-agent",
    ...intent.session ? ["--resume", intent.session] : [],
    ...intent.do === "headless" ? ["--print"] : [],
    ...intent.prompt ? ["--", intent.prompt] : [],
  ];
}
