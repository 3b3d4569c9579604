/** One operand or flag of a command. `Value` is what the command's work receives. */
export interface Field<Value = unknown> {
  kind: "flag" | "flag or text" | "text" | "whole" | "path" | "folder" | "pair";
  /** What the usage line calls the value, such as `PATH`. */
  label?: string;
  help: string;
  short?: string;
  /** The only values allowed. */
  choices?: readonly string[];
  required?: boolean;
  many?: boolean;
  /** Stands in for a value that was not given. */
  fallback?: string;
  /** It changes what is shown and never what is done, so a plan is the same with and without it. */
  onlyShows?: boolean;
  /** Never set: it carries the type. */
  readonly type?: { value: Value };
}

export type Fields = Readonly<Record<string, Field>>;

type Extras = Pick<Field, "short" | "onlyShows">;

export function flag(help: string, extras?: Extras): Field<boolean> {
  return { kind: "flag", help, ...extras };
}

/** A flag that may be given a value, on a command line only as `--flag=VALUE`. */
export function flagOrText(label: string, help: string): Field<boolean | string> {
  return { kind: "flag or text", label, help };
}

export function text(label: string, help: string, extras?: Extras): Field<string | undefined> {
  return { kind: "text", label, help, ...extras };
}

/** A whole number of at least 0. */
export function whole(label: string, help: string, extras?: Extras): Field<number | undefined> {
  return { kind: "whole", label, help, ...extras };
}

export function choice<const Word extends string>(
  label: string,
  choices: readonly Word[],
  help: string,
): Field<Word | undefined> {
  return { kind: "text", label, choices, help };
}

/** A path as a person types it, which need not exist. The work receives it absolute, with links resolved. */
export function path(label: string, help: string, extras?: Extras): Field<string | undefined> {
  return { kind: "path", label, help, ...extras };
}

/** Like `path`, for a folder that must exist. */
export function folder(label: string, help: string): Field<string | undefined> {
  return { kind: "folder", label, help };
}

/** Any number of `NAME=VALUE`. */
export function pairs(label: string, help: string): Field<[string, string][]> {
  return { kind: "pair", label, help, many: true };
}

export function many<Value>(field: Field<Value | undefined>): Field<Value[]> {
  return { ...field, many: true, type: undefined };
}

export function required<Value>(field: Field<Value | undefined>): Field<Value> & { required: true } {
  return { ...field, required: true, type: undefined };
}

/** A path or folder that is the working folder unless one is given. */
export function orHere(field: Field<string | undefined>): Field<string> {
  return { ...field, fallback: ".", type: undefined };
}

export const STEPS: Field<boolean> = flag("List every step on the agents' files", { onlyShows: true });

/** The flag of a field's key: `--no-start` for `noStart`. */
export function flagName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
