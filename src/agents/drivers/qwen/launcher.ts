import type { Launcher } from "../../contract/agent.ts";
import { commandLine } from "../gemini/command.ts";

export const launcher: Launcher = {
  command: (intent) => commandLine("qwen", intent),
  switches: ["--yolo", "-y", "--sandbox", "-s"],
  options: ["--model", "-m", "--approval-mode", "--include-directories"],
  editFlags: ["--approval-mode", "auto-edit"],
};
