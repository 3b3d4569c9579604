import type { LaunchFacts } from "../../launch_facts.ts";

export const launch: LaunchFacts = {
  programs: ["omp"],
  options: ["--provider", "--model", "--thinking"],
};
