import type { RulesReader } from "../../contract/rules.ts";

export const rules: RulesReader = () => ({
  files: [["AGENTS.md", "CLAUDE.md", "CONTEXT.md"]],
  reach: "repository",
  global: [[".config/opencode/AGENTS.md", ".claude/CLAUDE.md"]],
});
