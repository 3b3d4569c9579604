import { BadUsage, Exit } from "../../base/errors.ts";
import { switchAgent, type Switched } from "../../features/switching/switch.ts";
import { code, type Drawing, pathText, t, table } from "../contract/blocks.ts";
import { rehearsedChange, task } from "../contract/work.ts";
import { switchTo } from "./specs.ts";

export const switchSession = rehearsedChange(switchTo, {
  verb: "switch",
  irreversible: "The earlier session is as it was: quit the new agent to go on with it. " +
    "aht undo takes back what the new agent has changed.",
  locksItself: true,
  async run({ context, input, progress }, apply) {
    const { to, session } = input;
    if (to === undefined) throw new BadUsage("--to is missing: name the agent that is to go on, such as codex.");
    const data = await switchAgent(context, input.path, { to, session, window: !input.noWindow, apply, progress });
    const { project, blockers, warnings } = data;
    const changes = [{ project, session: data.from.session, to: data.to.agent }];
    return {
      data,
      effects: { changes, blockers, warnings, leftToYou: leftToYou(data) },
      title: `Switch of ${project} from ${data.from.label} to ${data.to.label}`,
      view: () => view(data),
    };
  },
});

export const offerSwitches = task(switchTo, async ({ context }) => {
  const switched = await (await import("../../features/switching/at_limit.ts")).offerAtLimits(context);
  return {
    data: { switched },
    effects: {
      changes: switched.filter(({ applied }) => applied).map(({ from }) => from.session),
      refusals: switched.flatMap(({ blockers }) => blockers),
      warnings: switched.flatMap(({ warnings }) => warnings),
      leftToYou: switched.flatMap(leftToYou),
    },
    exit: Exit.done,
    view: () => switched.map(view),
  };
});

function leftToYou({ applied, terminal, prompt_by, to: { label } }: Switched): string[] {
  if (!applied) return [];
  const steps = terminal ? [] : [`${label} has not been started.`];
  return prompt_by === "command" ? steps : [...steps, `${label} waits for you to tell it to go on.`];
}

function view(result: Switched): Drawing {
  const { applied, project, from, to, summary, terminal, checkpoint } = result;
  const overview = table([
    ["Session", `${from.session}  ${from.title ?? ""}`],
    ["Summary", pathText(summary)],
    checkpoint !== undefined && ["Checkpoint", `${checkpoint}, for aht undo`],
  ], t`${pathText(project)}: ${from.label} → ${to.label}`);
  if (!applied) return overview;
  const start = terminal ? `${to.label} is starting in ${terminal}.` : [`Start ${to.label} with:`, code(result.line)];
  return [overview, start, promptView(result)];
}

/** For an agent that cannot be given its prompt on the command line. */
function promptView({ prompt_by, summary, to: { label } }: Switched): Drawing {
  if (prompt_by === "command") return [];
  const advice = prompt_by === "hook"
    ? "aht's hook gives it the summary, so just tell it to go on. If the hook is not installed, tell it:"
    : "Tell it:";
  return [`${label} takes no prompt as it starts. ${advice}`, code(`Read ${summary} and go on with that work.`)];
}
