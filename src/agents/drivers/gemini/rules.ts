import { dirname, join } from "node:path";
import { asText } from "../../../base/json.ts";
import type { RulesReader } from "../../contract/rules.ts";
import { settingsIn } from "../../shared/user_settings.ts";

const OWN = "GEMINI.md";

/** AGENTS.md is read only if `context.fileName` names it. */
export const rules: RulesReader = ({ root, folder }) => {
  const chosen = [join(folder, ".gemini"), dirname(root)].map((place) => settingsIn(place)?.context?.fileName);
  const names = [...new Set([chosen.find(Boolean), OWN].flat().map(asText).filter(Boolean))];
  return {
    files: names.map((name) => [name]),
    reach: "repository",
    global: names.map((name) => [join(root, "..", name)]),
    imports: true,
    own: OWN,
  };
};
