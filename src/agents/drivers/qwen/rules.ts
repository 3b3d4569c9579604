import type { RulesReader } from "../../contract/rules.ts";
import { inHome } from "./layout.ts";

export const rules: RulesReader = (place) => ({
  files: [["QWEN.md"], ["AGENTS.md"], ["QWEN.local.md"]],
  reach: "repository",
  global: [[inHome(place, "QWEN.md")], [inHome(place, "AGENTS.md")]],
  imports: true,
  own: "QWEN.md",
});
