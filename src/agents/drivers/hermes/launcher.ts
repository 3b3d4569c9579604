import type { Intent, Launcher } from "../../contract/agent.ts";

export const launcher: Launcher = {
  command,
  switches: ["--yolo"],
  options: ["--model", "-m", "--provider"],
};

function command(intent: Intent): string[] {
  const session = intent.session ? ["--resume", intent.session] : [];
  return ["hermes", "chat", ...session, ...intent.prompt ? [`--query=${intent.prompt}`] : []];
}
