import { dirname, join } from "node:path";
import type { RulesReader } from "../../contract/rules.ts";
import { flatFolders, piHome } from "./places.ts";

export const rules: RulesReader = (place) => ({
  files: [["AGENTS.override.md", "AGENTS.md", "CLAUDE.md"]],
  reach: "ancestors",
  global: [[join(flatFolders(place).includes(place.root) ? piHome(place) : dirname(place.root), "AGENTS.md")]],
});
