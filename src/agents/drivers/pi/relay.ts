import type { RelayFacts } from "../../relay_facts.ts";

export const relay: RelayFacts = {
  approvesAll: true,
};
