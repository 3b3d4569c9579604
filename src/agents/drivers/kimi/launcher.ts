import type { Intent, Launcher } from "../../contract/agent.ts";

export const launcher: Launcher = {
  command,
  switches: ["--yolo", "-y"],
  options: ["--model", "-m"],
  approvesAll: true,
};

/** A prompt makes it answer and exit, so there is no interactive start with one. */
function command(intent: Intent): string[] | undefined {
  const session = intent.session ? ["--session", intent.session] : [];
  if (intent.do === "headless") return ["kimi", ...session, "--print", `--prompt=${intent.prompt}`];
  return intent.prompt ? undefined : ["kimi", ...session];
}
