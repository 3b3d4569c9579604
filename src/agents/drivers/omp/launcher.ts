import type { Launcher } from "../../contract/agent.ts";
import { commandLine } from "../pi/command.ts";

export const launcher: Launcher = {
  command: (intent) => commandLine("omp", "--resume", intent),
  options: ["--provider", "--model", "--thinking"],
  approvesAll: true,
};
