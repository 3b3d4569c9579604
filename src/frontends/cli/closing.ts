import type { Answer } from "../../commands/contract/answer.ts";

/** The last line after a change: how it ended. A task that went well needs none. */
export function closingLine({ outcome, plan, operation }: Answer): string | undefined {
  const takeBack = operation?.reversible ? " aht rollback --apply takes it back." : "";
  switch (outcome) {
    case "planned":
      return `Nothing changed. Run again ${plan!.actsAtOnce ? "without --dry-run" : "with --apply"} to ${plan!.verb}.`;
    case "done":
      return operation && `Done.${takeBack}`;
    case "partly done":
      return `Partly done.${takeBack}`;
    case "left to you":
      return "This is not finished: the rest is left to you.";
    case "refused":
      return "Nothing changed.";
    case "failed":
      return "It failed.";
  }
}

/** What `--json` prints: the command's data, and what the runner knows about it. */
export function jsonOf({ data, outcome, plan, operation }: Answer): unknown {
  if (!outcome) return data;
  return { operation: operation?.id, ...data as object, outcome, plan_id: plan?.id };
}
