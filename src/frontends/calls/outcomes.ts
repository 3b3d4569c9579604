import type { Outcome } from "../../commands/contract/answer.ts";

/** What the window and the tray call each outcome. */
export const OUTCOME_NAMES: Record<Outcome, string> = {
  "planned": "Nothing has changed yet",
  "done": "Done",
  "partly done": "Partly done",
  "left to you": "Left to you",
  "nothing to do": "Nothing to do",
  "refused": "Refused",
  "failed": "Failed",
};
