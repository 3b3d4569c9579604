import type { Launcher } from "../../contract/agent.ts";
import { commandLine } from "./command.ts";

export const launcher: Launcher = {
  command: (intent) => commandLine("pi", "--session", intent),
  options: ["--provider", "--model", "--thinking"],
  approvesAll: true,
};
