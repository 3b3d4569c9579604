import { additionalContext, type RelayFacts } from "../../relay_facts.ts";

export const relay: RelayFacts = {
  hookContext: additionalContext,
  editFlags: ["--sandbox", "workspace-write"],
};
