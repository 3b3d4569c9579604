// The fields of a dialog's form. Each carries the type of its value, so a form's values fit a command's input.
import type { Option } from "../parts/basics.tsx";

/** An empty text or choice is undefined. */
export type FieldValue = string | boolean | undefined;

export interface Field<Value extends FieldValue = FieldValue> {
  kind: "text" | "long" | "switch" | "choice";
  label: string;
  hint?: string;
  initial?: string;
  required?: boolean;
  /** The first is chosen to begin with. */
  options?: readonly Option[];
  /** More options, from the server. It gets the value of the field that `follows` names. */
  load?(followed: string | undefined): Promise<Option[]>;
  follows?: string;
  /** Never set: it carries the type. */
  readonly type?: { value: Value };
}

export type Fields = Readonly<Record<string, Field>>;

export type Values<F extends Fields = Fields> = {
  [Name in keyof F]: F[Name] extends Field<infer Value> ? Value : never;
};

type Typing = Pick<Field, "hint" | "initial">;

export function toggle(label: string): Field<boolean> {
  return { kind: "switch", label };
}

export function shortText(label: string, typing?: Typing): Field<string | undefined> {
  return { kind: "text", label, ...typing };
}

export function longText(label: string, typing?: Typing): Field<string | undefined> {
  return { kind: "long", label, ...typing };
}

/** `none` is the label of choosing nothing. */
export function choice<const Word extends string>(
  label: string,
  none: string,
  options: readonly (readonly [Word, string])[],
): Field<Word | undefined> {
  return { kind: "choice", label, options: [["", none], ...options] };
}

/** `hint` shows when there is nothing to choose from. */
export function loadedChoice(
  label: string,
  { none, ...rest }: { none?: string } & Pick<Field, "hint" | "load" | "follows">,
): Field<string | undefined> {
  return { kind: "choice", label, options: none ? [["", none]] : [], ...rest };
}

export function required<Value extends string>(field: Field<Value | undefined>): Field<Value> {
  return { ...field, required: true, type: undefined };
}

/** What the form holds: text as it is typed, and whether a switch is on. */
export type Entries = Record<string, string | boolean>;

export function firstEntries(fields: Fields): Entries {
  const first = ({ kind, initial }: Field) => kind === "switch" ? false : initial ?? "";
  return Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, first(field)]));
}

/** Undefined while a required field is empty. */
export function valuesOf(fields: Fields, entries: Entries): Values | undefined {
  const values: Record<string, FieldValue> = {};
  for (const [name, { required }] of Object.entries(fields)) {
    const entry = entries[name];
    values[name] = typeof entry === "string" ? entry.trim() || undefined : entry;
    if (required && values[name] === undefined) return;
  }
  return values;
}
