import type { LaunchFacts } from "../../launch_facts.ts";

export const launch: LaunchFacts = {
  programs: ["kimi"],
  switches: ["--yolo", "-y"],
  options: ["--model", "-m"],
};
