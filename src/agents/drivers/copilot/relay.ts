import type { RelayFacts } from "../../relay_facts.ts";

export const relay: RelayFacts = {
  hookContext: (text) => ({ additionalContext: text }),
  editFlags: ["--allow-tool=write"],
};
