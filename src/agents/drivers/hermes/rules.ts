import type { RulesReader } from "../../contract/rules.ts";

export const rules: RulesReader = () => ({
  files: [[".hermes.md", "HERMES.md", "AGENTS.md", "CLAUDE.md", ".cursorrules"]],
  reach: "folder",
  global: [],
});
