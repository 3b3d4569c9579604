import { join } from "node:path";
import type { RulesReader } from "../../contract/rules.ts";

/** AGENTS.md is read only where there is no CLAUDE.md. */
export const rules: RulesReader = ({ root }) => ({
  files: [["CLAUDE.md", "AGENTS.md"], [".claude/CLAUDE.md"], ["CLAUDE.local.md"]],
  reach: "ancestors",
  global: [[join(root, "..", "CLAUDE.md")]],
  imports: true,
  own: "CLAUDE.md",
});
