import type { Context } from "../../projects/context.ts";
import type { Arguments } from "./arguments.ts";
import type { Terminal } from "./terminal.ts";
import type { View } from "./view.ts";

export interface Flag {
  help: string;
  /** The name of its value. Ending in `…`, it takes several. Without one, it is a switch. */
  value?: string;
  /** For a switch: the name of a value that it may be given, only as `--flag=VALUE`. */
  optionalValue?: string;
  /** The only values allowed. */
  choices?: readonly string[];
  short?: string;
}

/** A command, declared once. Parsing, help and the reference all come from this. Every command takes `--json`. */
export interface Command {
  name: string;
  summary: string;
  /** As the usage line shows them: `PATH`, `[PATH]` or `WORDS…`. */
  operands?: readonly string[];
  flags?: Readonly<Record<string, Flag>>;
  /** More for its help page. */
  details?: string;
  /** Another program runs it and must not be held up, so it exits with 0 whatever happens. */
  neverFails?: boolean;
  /** The only values that its first operand can have. */
  choices?: readonly string[];
  /** Loads the handler, so that a run pays only for its own command. */
  load(): Promise<Handler>;
}

export interface CommandGroup {
  title: string;
  commands: readonly Command[];
}

export interface Invocation {
  args: Arguments;
  terminal: Terminal;
  /** Made on demand: loading it takes longer than all of `aht version`. */
  context(): Promise<Context>;
  /** Every command. */
  groups: readonly CommandGroup[];
}

export type Handler = (invocation: Invocation) => Promise<Output> | Output;

export interface Output {
  /** What `--json` prints. */
  data: unknown;
  /** The same for a person, as lines. */
  text(view: View): string[];
  /** Text for a program, which is printed as it is in place of `text`. */
  raw?: string;
  exit?: number;
  /** Print JSON to a pipe even without `--json`. */
  jsonWhenPiped?: boolean;
}

export const APPLY: Flag = { help: "Do it. Without this, only show what would be done" };
export const STEPS: Flag = { help: "List every step on the agents' files" };
