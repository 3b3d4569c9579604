import type { Spec } from "./spec.ts";
import type { Work } from "./work.ts";

/** Loads work on demand, so that a run pays only for its own command. */
type Loader<S extends Spec> = () => Promise<Work<S>>;

type Modes<S extends Spec> = Readonly<Record<string, Loader<S>>>;

/** A spec with its work. */
export interface Command<S extends Spec = Spec, Main = Loader<S>, Others = Modes<S>> {
  spec: S;
  load: Main;
  /**
   * Other work that it can do. A mode is chosen by the field of its name, or by an operand `action` that names it.
   * Modes exclude each other, unless they share a loader.
   */
  modes: Others;
}

export function command<S extends Spec, Main extends Loader<S>, Others extends Modes<S> = Record<never, never>>(
  spec: S,
  load: Main,
  modes = {} as Others,
): Command<S, Main, Others> {
  return { spec, load, modes };
}

/** Commands that help shows under one title. */
export interface CommandGroup {
  title: string;
  commands: readonly Command[];
}

type ChosenMode<Others, Given> = {
  [Mode in keyof Others]: Given extends { action: Mode } ? Mode
    : Mode extends keyof Given ? Given[Mode] extends false | undefined ? never : Mode
    : never;
}[keyof Others];

type Loaded<L> = L extends () => Promise<infer W> ? W : never;

/** The work that a command does for this input. */
type WorkFor<C, Given> = C extends { load: infer Main; modes: infer Others }
  ? [ChosenMode<Others, Given>] extends [never] ? Loaded<Main> : Loaded<Others[ChosenMode<Others, Given>]>
  : never;

type DataFrom<Method> = Method extends (...args: never[]) => infer Given
  ? Awaited<Given> extends { data: infer Data } ? Data : never
  : never;

type DataOfWork<W> = W extends { run: infer Run } ? DataFrom<Run>
  : W extends { plan: infer Plan; apply: infer Apply } ? DataFrom<Plan> | DataFrom<Apply>
  : never;

/** The data that a command answers this input with. */
export type DataOf<C, Given> = DataOfWork<WorkFor<C, Given>>;
