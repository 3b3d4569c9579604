import type { LaunchFacts } from "../../launch_facts.ts";

export const launch: LaunchFacts = {
  programs: ["qwen"],
  switches: ["--yolo", "-y", "--sandbox", "-s"],
  options: ["--model", "-m", "--approval-mode", "--include-directories"],
};
