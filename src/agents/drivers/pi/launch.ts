import type { LaunchFacts } from "../../launch_facts.ts";

export const launch: LaunchFacts = {
  programs: ["pi"],
  options: ["--provider", "--model", "--thinking"],
};
