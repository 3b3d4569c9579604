import type { Launcher } from "../../contract/agent.ts";
import { commandLine } from "./command.ts";

export const launcher: Launcher = {
  // Gemini would send the prompt without the history, and write the turn to a file that its next start deletes.
  command: (intent) => intent.do === "resume" && intent.prompt ? undefined : commandLine("gemini", intent),
  switches: ["--yolo", "-y", "--sandbox", "-s"],
  options: ["--model", "-m", "--approval-mode", "--include-directories"],
  editFlags: ["--approval-mode", "auto_edit"],
  trustFlags: ["--skip-trust"],
};
