import type { LaunchFacts } from "../../launch_facts.ts";

export const launch: LaunchFacts = {
  programs: ["hermes"],
  switches: ["--yolo"],
  options: ["--model", "-m", "--provider"],
};
