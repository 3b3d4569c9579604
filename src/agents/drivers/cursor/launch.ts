import type { LaunchFacts } from "../../launch_facts.ts";

export const launch: LaunchFacts = {
  programs: ["cursor-agent"],
  switches: ["--force", "-f"],
  options: ["--model"],
};
