// The three kinds of work that a command can do. The runner treats all work of one kind alike.
import type { Context } from "../../projects/context.ts";
import type { Request } from "./answer.ts";
import type { Drawing, Text } from "./blocks.ts";
import type { Frontend, Prompts, TerminalAccess } from "./frontend.ts";
import type { Input, Spec } from "./spec.ts";

type Soon<T> = T | Promise<T>;

/** One call of a command, before the context is loaded. */
export interface LightCall<S extends Spec> extends Frontend {
  input: Input<S>;
}

export interface Call<S extends Spec> extends LightCall<S> {
  context: Context;
  /** What the caller asked of a change. */
  request?: Request;
}

/** What a piece of work found or did. */
export interface Report<Data> {
  /** What `--json` prints, and what the window, the tray and MCP receive. */
  data: Data;
  /** The same for a person. It says neither "Done" nor "Nothing changed": the runner works that out. */
  view(): Drawing;
  /** Text for a program, which a terminal prints as it is in place of the view. */
  raw?: string;
  /** A terminal prints JSON into a pipe even without `--json`. */
  jsonWhenPiped?: boolean;
  /** For a query whose finding is bad news, or a program that was run: the exit code. */
  exit?: number;
}

/** The facts that an outcome is worked out from. The runner shows every sentence here, so a view leaves them out. */
export interface Effects {
  /**
   * An item of plain data for each thing that would change, or that has changed. A plan's id is made from them, so
   * they hold all that the user agrees to, and nothing that differs from run to run.
   */
  changes: readonly unknown[];
  /** Why nothing may be changed. */
  blockers?: readonly Text[];
  /** Parts that may not be done, while the rest is. */
  refusals?: readonly Text[];
  /** Parts that went wrong. */
  failures?: readonly Text[];
  /** Parts that will follow by themselves. */
  waiting?: readonly Text[];
  /** What the user still has to do to finish it. */
  leftToYou?: readonly Text[];
  warnings?: readonly Text[];
}

export interface EffectReport<Data> extends Report<Data> {
  effects: Effects;
  /** What `aht operations` calls it, unless the feature records the operation itself. */
  title?: string;
  /** It is no operation of its own: it only finished an earlier one, or brought aht's records up to date. */
  isUpkeep?: boolean;
}

/** Work that only reads. */
export interface Query<S extends Spec, Data> {
  kind: "query";
  run(call: LightCall<S>): Soon<Report<Data>>;
}

/**
 * Work that acts at once and leaves the user's history, files and settings as they are: it adds to aht's own records,
 * starts something or sends something. It has an outcome, and neither a plan nor an operation.
 */
export interface Task<S extends Spec, Data> {
  kind: "task";
  run(call: Call<S>): Soon<EffectReport<Data>>;
}

interface ChangeFacts<S extends Spec> {
  /** Completes "Run again with --apply to". */
  verb: string;
  /** Needed only where the spec says "either". */
  actsAtOnce?(input: Input<S>): boolean;
  /**
   * Why `aht rollback` cannot take it back, and what does instead. Only a change whose feature records an operation
   * that can be rolled back goes without.
   */
  irreversible?: string;
  /** It asks, waits for another process or machine, or takes another lock. So it takes aht's lock itself, briefly. */
  locksItself?: boolean;
  /** At a terminal, its plan is followed by this question in place of the advice to run it again. */
  question?: { title: string; yes: string; no: string };
  /** At a terminal, this takes the place of its plan: it asks, and has the runner apply each answer as a change. */
  interview?(call: Call<S>, terminal: TerminalAccess, prompts: Prompts): Promise<Report<unknown>>;
}

/** Work that changes the user's history, files, projects, settings or installation. */
export interface Change<S extends Spec, Plan, Result> extends ChangeFacts<S> {
  kind: "change";
  /** Changes nothing. */
  plan(call: Call<S>): Soon<EffectReport<Plan>>;
  /** Gets the data of a plan that was made a moment ago, and that has no blockers. It may have no changes. */
  apply(call: Call<S>, plan: Plan): Soon<EffectReport<Result>>;
  /** Plans and applies in one pass, for when no plan was shown. */
  planAndApply?(call: Call<S>): Soon<EffectReport<Result>>;
}

export type Work<S extends Spec = Spec> = Query<S, unknown> | Task<S, unknown> | Change<S, unknown, unknown>;

export function query<S extends Spec, Data>(_spec: S, run: (call: Call<S>) => Soon<Report<Data>>): Query<S, Data> {
  return { kind: "query", run: async (call) => await run({ ...call, context: await call.loadContext() }) };
}

/** A query that must be about as quick as Deno's start-up, and so loads the context only if it needs it. */
export function lightQuery<S extends Spec, Data>(_spec: S, run: Query<S, Data>["run"]): Query<S, Data> {
  return { kind: "query", run };
}

export function task<S extends Spec, Data>(_spec: S, run: Task<S, Data>["run"]): Task<S, Data> {
  return { kind: "task", run };
}

export function change<S extends Spec, Plan, Result>(
  _spec: S,
  work: Omit<Change<S, Plan, Result>, "kind" | "planAndApply">,
): Change<S, Plan, Result> {
  return { kind: "change", ...work };
}

/**
 * A change whose feature takes the same path in a dry run, with only the writes left out. Where a plan was shown,
 * `run` gets it, so that the feature can refuse to go beyond it.
 */
export function rehearsedChange<S extends Spec, Data>(
  _spec: S,
  { run, ...facts }: ChangeFacts<S> & { run(call: Call<S>, apply: boolean, plan?: Data): Soon<EffectReport<Data>> },
): Change<S, Data, Data> {
  const apply = (call: Call<S>, plan?: Data) => run(call, true, plan);
  return { kind: "change", ...facts, plan: (call) => run(call, false), apply, planAndApply: apply };
}
