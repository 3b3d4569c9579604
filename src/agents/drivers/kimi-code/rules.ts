import { join } from "node:path";
import type { RulesReader } from "../../contract/rules.ts";

export const rules: RulesReader = ({ root }) => ({
  files: [[".kimi-code/AGENTS.md"], ["AGENTS.md", "agents.md"]],
  reach: "repository",
  global: [[join(root, "..", "AGENTS.md")], [".agents/AGENTS.md"]],
});
