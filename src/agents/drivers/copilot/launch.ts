import type { LaunchFacts } from "../../launch_facts.ts";

export const launch: LaunchFacts = {
  programs: ["copilot"],
  switches: ["--allow-all", "--allow-all-tools", "--allow-all-paths", "--yolo"],
  options: ["--model", "--agent", "--add-dir"],
};
