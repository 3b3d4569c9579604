import { BadInput, Refused } from "../../base/errors.ts";
import type { Context } from "../../projects/context.ts";
import { newOperationId, recordOperation } from "../../projects/operations.ts";
import { lockState } from "../../projects/transaction.ts";
import type { Answer, Request } from "../contract/answer.ts";
import { fieldsOf, type Spec } from "../contract/spec.ts";
import type { Call, Change, EffectReport } from "../contract/work.ts";
import type { Values } from "./input.ts";
import { answerOf } from "./outcome.ts";

const PLAN_ID_BYTES = 8;
const PLAN_CHANGED = "This is no longer the plan that was shown. Look at it again.";

/** One call of a change. */
export interface Job {
  spec: Spec;
  change: Change<Spec, unknown, unknown>;
  call: Call<Spec>;
}

/** Plans a change, or applies it. One that is asked for by a plan's id is applied only if that is still the plan. */
export async function runChange(job: Job, { apply, planId }: Request): Promise<Answer> {
  const { change, call } = job;
  if (!(apply ?? actsAtOnce(job))) return await planAnswer(job, await change.plan(call));
  if (planId === undefined && change.planAndApply) return await recorded(job, () => change.planAndApply!(call));

  using _lock = change.locksItself ? undefined : await holdLock(call.context);
  const plan = await change.plan(call);
  if (planId !== undefined && planId !== await idOf(job, plan)) {
    const blockers = [...plan.effects.blockers ?? [], PLAN_CHANGED];
    return await planAnswer(job, { ...plan, exit: undefined, effects: { ...plan.effects, blockers } });
  }
  if (plan.effects.blockers?.length) return answerOf(plan, "result");
  return await recorded(job, () => change.apply(call, plan.data));
}

function actsAtOnce({ spec, change, call }: Job): boolean {
  return change.actsAtOnce?.(call.input) ?? spec.changes === "at once";
}

async function planAnswer(job: Job, plan: EffectReport<unknown>): Promise<Answer> {
  const id = await idOf(job, plan);
  return { ...answerOf(plan, "plan"), plan: { id, verb: job.change.verb, actsAtOnce: actsAtOnce(job) } };
}

/** The same for the same changes, asked for with the same input. */
async function idOf({ spec, call }: Job, { effects }: EffectReport<unknown>): Promise<string> {
  const input: Values = call.input;
  const deciding = Object.entries(fieldsOf(spec)).filter(([, field]) => !field.onlyShows).map(([key]) => input[key]);
  const bytes = new TextEncoder().encode(JSON.stringify([spec.name, deciding, effects.changes]));
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes), 0, PLAN_ID_BYTES).toHex();
}

/** Takes aht's lock for the plan and all transactions after it, so that no other aht comes between them. */
async function holdLock(context: Context): Promise<Disposable> {
  const lock = await lockState(context);
  context.holdsLock = true;
  return {
    [Symbol.dispose]() {
      context.holdsLock = false;
      lock[Symbol.dispose]();
    },
  };
}

/** Applies a change, and sees to it that it is in the list of operations. */
async function recorded(
  job: Job,
  apply: () => EffectReport<unknown> | Promise<EffectReport<unknown>>,
): Promise<Answer> {
  const { context } = job.call;
  let operation: Answer["operation"];
  context.onOperation = ({ id, irreversible }) => operation = { id, reversible: irreversible === undefined };
  try {
    const result = await apply();
    const hasChanged = result.effects.changes.length > 0 && !result.effects.blockers?.length;
    if (hasChanged && !operation && !result.isUpkeep) await recordIrreversible(job, result.title);
    return { ...answerOf(result, "result"), operation };
  } catch (error) {
    // It may have done a part, so a plain rollback must not reach past it to an older operation.
    const mayHaveChanged = !(error instanceof BadInput || error instanceof Refused);
    if (mayHaveChanged && !operation && job.change.irreversible) {
      await recordIrreversible(job, `Failed: ${job.spec.summary}`).catch(() => {});
    }
    throw error;
  } finally {
    context.onOperation = undefined;
  }
}

async function recordIrreversible({ spec, change, call: { context } }: Job, title = spec.summary): Promise<void> {
  const irreversible = change.irreversible ?? "aht has no record of how things were before it.";
  using _lock = await lockState(context);
  recordOperation(context, { id: newOperationId(context), kind: spec.name, title, irreversible });
}
