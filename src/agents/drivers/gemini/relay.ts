import { additionalContext, type RelayFacts } from "../../relay_facts.ts";

export const relay: RelayFacts = {
  hookContext: additionalContext,
  editFlags: ["--approval-mode", "auto_edit"],
  trustFlags: ["--skip-trust"],
};
