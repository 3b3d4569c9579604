import { join } from "node:path";
import type { RulesReader } from "../../contract/rules.ts";

export const rules: RulesReader = ({ root }) => ({
  files: [["AGENTS.md"], ["CLAUDE.md"], ["GEMINI.md"], [".github/copilot-instructions.md"]],
  reach: "repository",
  global: [[join(root, "..", "copilot-instructions.md")]],
  imports: true,
});
