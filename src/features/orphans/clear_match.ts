import type { Candidate } from "./ranking.ts";

/** What the same name alone is worth. */
const LEAST_SCORE = 1;
/** The age of a folder alone tells no two apart. */
const LEAST_LEAD = 0.3;
/** Reasons that many unrelated folders have. One shared file is often just a README. */
const WEAK = /^(similar-name|old-enough|parent|own-history|git-branch|files 1\/|only-here 1$)/;

/** The best candidate, if the evidence is good enough to offer it as the answer. */
export function clearMatch([best, second]: readonly Candidate[]): Candidate | undefined {
  if (!best || best.score < LEAST_SCORE || best.reasons.includes("fits-another")) return undefined;
  if (second && best.score - second.score < LEAST_LEAD) return undefined;
  return best.reasons.some((reason) => !WEAK.test(reason)) ? best : undefined;
}
