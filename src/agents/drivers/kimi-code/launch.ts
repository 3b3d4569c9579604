import type { LaunchFacts } from "../../launch_facts.ts";

export const launch: LaunchFacts = {
  programs: ["kimi-code", "kimi"],
  switches: ["--yolo", "-y", "--auto"],
  options: ["--model", "-m", "--add-dir"],
  homeVariable: "KIMI_CODE_HOME",
};
