import type { RulesReader } from "../../contract/rules.ts";

/** Aethon runs pi, so these are pi's files. This is not confirmed on the real program. */
export const rules: RulesReader = () => ({
  files: [["AGENTS.md", "CLAUDE.md"]],
  reach: "ancestors",
  global: [],
});
