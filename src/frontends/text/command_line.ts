import { wordFor } from "../../base/shells.ts";
import { shellWord, tilde } from "../../base/text.ts";
import type { NextStep } from "../../commands/contract/blocks.ts";
import { type Field, flagName } from "../../commands/contract/fields.ts";
import type { Spec } from "../../commands/contract/spec.ts";
import { isGiven, type Values } from "../../commands/runner/input.ts";

/** The line that a person types for a next step. */
export function commandLineOf(spec: Spec, step: NextStep, home: string | undefined): string {
  const input = step.input as Values;
  const wordsOf = (key: string, field: Field) => valuesOf(field, input[key]).map((value) => pasteable(value, home));
  const operands = Object.entries(spec.operands ?? {}).flatMap(([key, field]) => wordsOf(key, field));
  const flags = Object.entries(spec.flags ?? {}).flatMap(([key, field]) =>
    input[key] === true ? [flagName(key)] : flagWords(flagName(key), field, wordsOf(key, field))
  );
  if (step.apply) flags.push("--apply");
  const rest = operands.some(looksLikeFlag) ? [...flags, "--", ...operands] : [...operands, ...flags];
  return ["aht", spec.name, ...rest].join(" ");
}

function valuesOf({ many, kind }: Field, value: unknown): string[] {
  if (!isGiven(value)) return [];
  const values = many ? value as unknown[] : [value];
  return values.map((one) => kind === "pair" ? (one as string[]).join("=") : `${one}`);
}

function flagWords(flag: string, { kind }: Field, words: string[]): string[] {
  if (kind === "flag or text" || words.some(looksLikeFlag)) return words.map((word) => `${flag}=${word}`);
  return words.length > 0 ? [flag, ...words] : [];
}

function looksLikeFlag(word: string): boolean {
  return /^'?-/.test(word);
}

/** One word for the user's shell, with `~` for the home folder. */
function pasteable(word: string, home: string | undefined): string {
  if (/^([a-z]:|\\)\\/i.test(word)) return wordFor("powershell", word);
  const short = home ? tilde(word, home) : word;
  return short !== word && short.startsWith("~/") ? `~/${shellWord(short.slice(2))}` : shellWord(word);
}
