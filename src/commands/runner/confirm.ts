import { Exit } from "../../base/errors.ts";
import type { Answer } from "../contract/answer.ts";
import { type Job, runChange } from "./change.ts";

/**
 * Shows a change's plan, and applies that very plan if the person at the terminal agrees. Without a person it gives
 * the plan. If the plan has become another by the time of the answer, it shows that one and asks again.
 */
export async function askAndApply(job: Job, question: { title: string; yes: string; no: string }): Promise<Answer> {
  const { terminal } = job.call;
  let answer = await runChange(job, { apply: false });
  while (terminal?.prompts && !terminal.wantsJson && answer.outcome === "planned") {
    await terminal.show(answer.view());
    if (!await terminal.prompts.confirm(question.title, question)) {
      return { ...answer, exit: Exit.done, view: () => [] };
    }
    const result = await runChange(job, { apply: true, planId: answer.plan!.id });
    if (!result.plan) return result;
    terminal.say("Something has changed meanwhile, and so has the plan.");
    answer = await runChange(job, { apply: false });
  }
  return answer;
}
