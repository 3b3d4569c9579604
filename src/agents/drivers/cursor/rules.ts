import { join } from "node:path";
import { filesBelow } from "../../../base/files.ts";
import type { RulesReader } from "../../contract/rules.ts";

/** AGENTS.md and CLAUDE.md are not confirmed on the real program. */
export const rules: RulesReader = ({ folder }) => ({
  files: [
    ["AGENTS.md"],
    ["CLAUDE.md"],
    ...filesBelow(join(folder, ".cursor", "rules"), ".cursor/rules/").map((name) => [name]),
  ],
  reach: "folder",
  global: [],
});
