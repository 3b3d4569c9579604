// The twelve to twenty-four words from which a wallet's keys are made.
import { QUOTE, scan, type Span, tailOf } from "./scan.ts";

const NAME = "mnemonic|(?:seed|recovery)[ _]?phrase";
const PHRASE = new RegExp(`(?:${NAME})(?:${QUOTE})? ?[:=(] ?(?:${QUOTE})?((?:[a-z]{3,8} ){11,23}[a-z]{3,8})\\b`, "gi");

export function recoveryPhrases(text: string): Span[] {
  return scan(text, PHRASE, (match) => tailOf(match, match[1], "recovery phrase"));
}
