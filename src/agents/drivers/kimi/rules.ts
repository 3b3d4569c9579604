import type { RulesReader } from "../../contract/rules.ts";

export const rules: RulesReader = () => ({
  files: [[".kimi/AGENTS.md"], ["AGENTS.md", "agents.md"]],
  reach: "repository",
  global: [],
});
