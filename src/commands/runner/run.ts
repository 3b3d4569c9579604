import { BadUsage, Exit, Refused } from "../../base/errors.ts";
import type { Answer, Request } from "../contract/answer.ts";
import { blocksOf } from "../contract/blocks.ts";
import type { Command, DataOf } from "../contract/command.ts";
import type { Frontend } from "../contract/frontend.ts";
import { type Given, isOpenTo, type Spec } from "../contract/spec.ts";
import type { Report, Work } from "../contract/work.ts";
import { checkCombination, isGiven, nameOf, readInput, type Values } from "./input.ts";
import { answerOf } from "./outcome.ts";

/** Runs a command for a front end. Every command runs through here. Throws Failure. */
export function runCommand<C extends Command, const G extends Given<C["spec"]>>(
  frontend: Frontend,
  command: C,
  given: G,
  request?: Request,
): Promise<Answer<DataOf<C, G>>>;
export async function runCommand(
  frontend: Frontend,
  command: Command,
  given: Values,
  request: Request = {},
): Promise<Answer> {
  const { spec } = command;
  if (!isOpenTo(spec, frontend.name)) throw new Refused(`aht ${spec.name} cannot be run from the ${frontend.name}.`);
  checkCombination(spec, { ...given, apply: request.apply });
  const load = loaderFor(command, given);
  const input = await readInput(spec, given, frontend);
  const work = await load();
  if (work.kind === "query") return plainAnswer(await work.run({ ...frontend, input }));

  const call = { ...frontend, input, request, context: await frontend.loadContext() };
  if (work.kind === "task") {
    if (request.apply === false || request.planId !== undefined) {
      throw new BadUsage(`This use of aht ${spec.name} acts at once, and has no plan to show.`);
    }
    return answerOf(await work.run(call), "result");
  }
  const { terminal } = frontend;
  if (work.interview && terminal?.prompts && !terminal.wantsJson && request.apply === undefined) {
    return plainAnswer(await work.interview(call, terminal, terminal.prompts));
  }
  const { runChange } = await import("./change.ts");
  const job = { spec, change: work, call };
  if (!work.question || request.apply !== undefined) return await runChange(job, request);
  return await (await import("./confirm.ts")).askAndApply(job, work.question);
}

function plainAnswer(report: Report<unknown>): Answer {
  return { ...report, exit: report.exit ?? Exit.done, view: () => blocksOf(report.view()) };
}

/** Loads the work that a command does for this input. Throws BadUsage for modes that exclude each other. */
export function loaderFor({ spec, load, modes }: Command, given: Values): () => Promise<Work<Spec>> {
  // A flag can have the name of an action, as in `team route --backfill`.
  const actions = spec.operands?.action?.choices ?? [];
  const isChosen = (mode: string) => given.action === mode || (!actions.includes(mode) && isGiven(given[mode]));
  const named = Object.keys(modes).filter(isChosen);
  const chosen = named.filter((mode) => !named.some((other) => spec.implies?.[other]?.includes(mode)));
  const rival = chosen.find((mode) => modes[mode] !== modes[chosen[0]]);
  if (rival) throw new BadUsage(`Give ${nameOf(spec, chosen[0])} or ${nameOf(spec, rival)}, not both.`);
  return chosen.length > 0 ? modes[chosen[0]] : load;
}
