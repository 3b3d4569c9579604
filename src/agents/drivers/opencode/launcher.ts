import type { Intent, Launcher } from "../../contract/agent.ts";

export const launcher: Launcher = {
  command,
  services: ["serve"],
  options: ["--model", "-m", "--agent"],
};

function command(intent: Intent): string[] {
  const session = intent.session ? ["--session", intent.session] : [];
  if (intent.do === "start") return ["opencode", ...intent.prompt ? [`--prompt=${intent.prompt}`] : []];
  // The terminal interface drops a prompt that comes with a session, so only `run` can take both.
  return intent.prompt ? ["opencode", "run", ...session, "--", intent.prompt] : ["opencode", ...session];
}
