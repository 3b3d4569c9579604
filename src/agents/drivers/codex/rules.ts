import { join } from "node:path";
import { attempt } from "../../../base/errors.ts";
import { readText } from "../../../base/files.ts";
import { asList, asText } from "../../../base/json.ts";
import type { RulesReader } from "../../contract/rules.ts";

const NAMES = ["AGENTS.override.md", "AGENTS.md"], FALLBACKS = "project_doc_fallback_filenames";

export const rules: RulesReader = async ({ root }) => {
  const config = attempt(() => readText(join(root, "..", "config.toml"))) ?? "";
  const toml = config.includes(FALLBACKS) ? await import("smol-toml") : undefined;
  return {
    files: [[...NAMES, ...asList(attempt(() => toml?.parse(config)[FALLBACKS])).map(asText)]],
    reach: "repository",
    global: [NAMES.map((name) => join(root, "..", name))],
  };
};
