import { parseArgs } from "node:util";
import { BadInput } from "../../base/errors.ts";
import { didYouMean } from "../../base/text.ts";
import type { Command, Flag } from "./command.ts";
import { COMMON_FLAGS, usageOf } from "./legacy_help.ts";

/** A parsed command line. */
export class Arguments {
  readonly operands: string[] = [];
  private readonly given = new Map<string, string[]>();

  /** Flags may be cut short while they stay unambiguous. Throws BadInput. */
  constructor(private readonly command: Command, words: readonly string[]) {
    const flags: Record<string, Flag> = { ...command.flags, ...COMMON_FLAGS };
    // Without options, parseArgs only splits the words, and which flags take values is decided here.
    const { tokens } = parseArgs({ args: words.map(shieldNumber), strict: false, tokens: true });
    let open: string | undefined;
    const close = () => {
      if (open && this.given.get(open)!.length === 0) this.fail(`--${open} needs a value: ${flags[open].value}.`);
      open = undefined;
    };
    for (const token of tokens) {
      if (token.kind !== "positional") close();
      if (token.kind === "option") {
        const name = this.flagName(flags, token.name, token.rawName), { value, optionalValue } = flags[name];
        if (optionalValue && token.value === "") this.fail(`--${name}= needs a value: ${optionalValue}.`);
        if (!value && !optionalValue && token.value !== undefined) this.fail(`--${name} takes no value.`);
        this.given.set(name, value?.endsWith("…") ? this.all(name) : []);
        open = value || token.value ? name : undefined;
      }
      const word = token.kind === "positional" ? words[token.index] : token.kind === "option" ? token.value : undefined;
      if (word === undefined) continue;
      const { choices, value } = flags[open!] ?? {};
      if (choices && !choices.includes(word)) this.fail(`--${open} must be one of ${choices.join(", ")}, not ${word}.`);
      (open ? this.given.get(open)! : this.operands).push(word);
      if (token.kind === "option" || !value?.endsWith("…")) open = undefined;
    }
    close();
    if (!this.has("help")) this.countOperands();
  }

  has(flag: string): boolean {
    return this.given.has(flag);
  }

  one(flag: string): string | undefined {
    return this.given.get(flag)?.at(-1);
  }

  all(flag: string): string[] {
    return this.given.get(flag) ?? [];
  }

  /** A flag's value as a whole number of at least 0. */
  count(flag: string): number | undefined {
    const value = this.one(flag);
    if (value !== undefined && !/^\d+$/.test(value)) this.fail(`--${flag} must be a whole number, not ${value}.`);
    return value === undefined ? undefined : Number(value);
  }

  /** A flag's `NAME=VALUE` values. */
  pairs(flag: string): [string, string][] {
    return this.all(flag).map((pair) => {
      const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? this.fail(`--${flag} takes NAME=VALUE, not ${pair}.`);
      return [name.trim(), value];
    });
  }

  fail(cause: string): never {
    throw new BadInput(`${cause}\nUsage: ${usageOf(this.command)}`);
  }

  private flagName(flags: Record<string, Flag>, typed: string, raw: string): string {
    const names = Object.keys(flags);
    const fitting = raw.startsWith("--")
      ? names.includes(typed) ? [typed] : names.filter((name) => name.startsWith(typed))
      : names.filter((name) => flags[name].short === typed);
    if (fitting.length > 1) this.fail(`${raw} could be ${fitting.map((name) => `--${name}`).join(" or ")}.`);
    const hint = raw.startsWith("--")
      ? didYouMean(raw, names.map((name) => `--${name}`))
      : " For a value that starts with a dash, write --flag=VALUE.";
    return fitting[0] ?? this.fail(`aht ${this.command.name} has no flag ${raw}.${hint}`);
  }

  private countOperands(): void {
    const { operands = [] } = this.command, needed = operands.filter((name) => !name.startsWith("["));
    if (this.operands.length < needed.length) this.fail(`${needed[this.operands.length]} is missing.`);
    const { choices } = this.command, [first] = this.operands;
    if (choices && first !== undefined && !choices.includes(first)) {
      this.fail(`${operands[0].replace(/[[\]]/g, "")} must be one of ${choices.join(", ")}, not ${first}.`);
    }
    if (this.operands.length > operands.length && !operands.at(-1)?.includes("…")) {
      this.fail(
        `${JSON.stringify(this.operands[operands.length])} is one word too many. Put a path with spaces in quotes.`,
      );
    }
  }
}

/** A negative number is a value, not a flag. */
function shieldNumber(word: string): string {
  return /^-\d/.test(word) ? "0" : word;
}
