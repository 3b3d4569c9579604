import type { LaunchFacts } from "../../launch_facts.ts";

export const launch: LaunchFacts = {
  programs: ["opencode", ".opencode"],
  services: ["serve"],
  options: ["--model", "-m", "--agent"],
};
