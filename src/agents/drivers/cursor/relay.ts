import type { RelayFacts } from "../../relay_facts.ts";

export const relay: RelayFacts = {
  hookContext: (text) => ({ additional_context: text }),
};
