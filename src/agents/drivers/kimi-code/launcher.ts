import type { Intent, Launcher } from "../../contract/agent.ts";

export const launcher: Launcher = {
  command,
  switches: ["--yolo", "-y", "--auto"],
  options: ["--model", "-m", "--add-dir"],
  homeVariable: "KIMI_CODE_HOME",
  approvesAll: true,
};

/** Kimi Code has no interactive start with a prompt. */
function command(intent: Intent): string[] | undefined {
  const line = ["kimi", ...intent.session ? ["-r", intent.session] : []];
  if (intent.do === "headless") return [...line, `--prompt=${intent.prompt}`];
  return intent.prompt ? undefined : line;
}
