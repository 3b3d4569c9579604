// The scratch home shows that the program works. These checks show that something on this machine starts it.
import { agentNamed } from "../../agents/mod.ts";
import { attempt } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import type { Context } from "../../projects/context.ts";
import { Registry } from "../../projects/registry.ts";
import { hookStatuses } from "../setup/hook_files.ts";
import { hookProblem } from "../setup/hook_problems.ts";
import { isWatching, watcherReport } from "../setup/watcher_control.ts";

/** The cause is left out, since it can quote the user's files. */
const UNREADABLE = "The settings or the list of projects cannot be read. aht doctor says why.";

/** Each gives what is wrong, with no path in it, or null. */
export const OWN_CHECKS: { step: string; problem(context: Context): string | null }[] = [
  { step: "your agents call the hook", problem: hooksProblem },
  { step: "your watcher runs", problem: watcherProblem },
];

function hooksProblem(context: Context): string | null {
  const hooks = attempt(() => hookStatuses(context, new Registry(context)));
  if (!hooks) return UNREADABLE;
  const problems = hooks.flatMap((hook) => {
    const problem = hookProblem(context, hook);
    return problem ? [`${problem} for ${agentNamed(hook.agent)!.label}`] : [];
  });
  return problems.length > 0 ? `Hooks: ${problems.join("; ")}. Run aht install.` : null;
}

function watcherProblem(context: Context): string | null {
  const owner = attempt(() => context.settings.watcher_owner);
  if (!owner) return UNREADABLE;
  if (owner !== "none" && !isWatching(context)) return "It is not running. Run aht install.";
  const denied = watcherReport(context)?.denied ?? [];
  return denied.length > 0 ? `It may not read ${count(denied.length, "folder")}. aht doctor says what to allow.` : null;
}
