import type { Field, Fields } from "./fields.ts";

export type FrontendName = "terminal" | "window" | "tray" | "mcp";

/** A command's declaration. Parsing, help, completions, the reference and every front end's call come from it. */
export interface Spec {
  name: string;
  summary: string;
  /** More for its help page. */
  details?: string;
  /** In the order that a command line takes them. */
  operands?: Fields;
  flags?: Fields;
  /** Who may call it. By default only the terminal. */
  frontends?: readonly FrontendName[];
  /**
   * For a command that has a change among its work: whether that waits for `--apply`, or acts unless it gets
   * `--dry-run`, or either, depending on the mode.
   */
  changes?: "on apply" | "at once" | "either";
  /** Of each list, at most one may be given. `apply` counts as a field here. */
  exclusive?: readonly (readonly string[])[];
  /** Fields that mean nothing without one of some others. */
  goesWith?: Readonly<Record<string, readonly string[]>>;
  /** Modes that do what other modes would, which may then be given too. */
  implies?: Readonly<Record<string, readonly string[]>>;
  /** Another program runs it and must not be held up, so it exits with 0 whatever happens. */
  neverFails?: boolean;
}

/** Keeps the types of a spec's name and fields. */
export function spec<const S extends Spec>(declared: S): S {
  return declared;
}

type FieldsOf<S extends Spec> =
  & (S extends { operands: infer Operands } ? Operands : unknown)
  & (S extends { flags: infer Flags } ? Flags : unknown);

type ValueOf<F> = F extends Field<infer Value> ? Value : never;

type RequiredKeys<All> = { [Key in keyof All]: All[Key] extends { required: true } ? Key : never }[keyof All];

/** What a command's work receives: every field, checked. */
export type Input<S extends Spec> = { [Key in keyof FieldsOf<S>]: ValueOf<FieldsOf<S>[Key]> };

/** What a caller passes. */
export type Given<S extends Spec> = Partial<Input<S>> & Pick<Input<S>, RequiredKeys<FieldsOf<S>>>;

export function fieldsOf({ operands, flags }: Spec): Fields {
  return { ...operands, ...flags };
}

export function isOpenTo({ frontends = ["terminal"] }: Spec, frontend: FrontendName): boolean {
  return frontends.includes(frontend);
}

/** Where most commands can be called from. */
export const TERMINAL_AND_WINDOW: readonly FrontendName[] = ["terminal", "window"];
