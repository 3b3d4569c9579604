import { Exit } from "../../base/errors.ts";
import { excerpt } from "../../base/text.ts";
import { ago } from "../../base/time.ts";
import { typedFolder } from "../../base/typed_path.ts";
import { compareOpinions, discardOpinion, readOpinions, takeOpinion } from "../../features/relay/opinions.ts";
import { leftOutNotes } from "../../features/trees/left_out.ts";
import { some } from "../../features/trees/warnings.ts";
import type { Context } from "../../projects/context.ts";
import type { Handler, Invocation, Output } from "../../frontends/cli/command.ts";
import { viewFor } from "../../frontends/cli/view.ts";
import { changeLines, exitFor, objectionLines, outcomeLines, textLines } from "./report.ts";

type Action = (context: Context, invocation: Invocation, value: string) => Output | Promise<Output>;

export const secondOpinion: Handler = async (invocation) => {
  const { args } = invocation, actions = { task: start, show, take, discard, list };
  const [flag = "list", other] = (Object.keys(actions) as (keyof typeof actions)[]).filter((flag) => args.has(flag));
  if (other) args.fail(`Give --${flag} or --${other}, not both.`);
  if (args.has("agents") && flag !== "task") args.fail("--agents goes with --task.");
  if (args.has("from") && flag !== "take") args.fail("--from goes with --take.");
  return await actions[flag](await invocation.context(), invocation, args.one(flag)!);
};

const start: Action = async (context, invocation, task) => {
  const { args, terminal } = invocation, { askBoth } = await import("../../features/relay/ask_both.ts");
  const id = await askBoth(context, typedFolder(args.operands[0] ?? ".", context), {
    task,
    agents: args.one("agents")?.split(/[,\s]+/).filter(Boolean),
    tell: (sentence) => terminal.err(viewFor(terminal, context.home).render([sentence])),
  });
  const failed = readOpinions(context).find((opinion) => opinion.id === id)!.runs.some(({ state }) => state !== "done");
  return { ...await show(context, invocation, id), exit: failed ? Exit.failed : Exit.done };
};

const show: Action = async (context, { args }, typed) => {
  const result = await compareOpinions(context, typed, { diff: args.has("diff") }), { id, same, different } = result;
  return {
    data: { ...result, at: result.at / 1000 },
    text: (view) =>
      view.paragraphs(
        `${view.path(result.project)}: ${excerpt(result.task, 200)}`,
        ...result.runs.flatMap(({ label, state, seconds, answer, error, changes, copy, left_out }) => [
          [
            `${view.style("bold", label)}: ${state}${seconds === undefined ? "" : ` after ${seconds} s`}, in ${
              view.path(copy)
            }`,
            ...answer ? textLines(answer).map((line) => `  ${line}`) : [],
            ...error ? textLines(error).map((line) => `  ${view.style("red", line)}`) : [],
          ],
          changes.length > 0 ? changeLines(view, changes) : "  It changed no file.",
          leftOutNotes(left_out, "  Not compared"),
        ]),
        [
          ...same.length > 0 ? [`Both changed alike: ${some(same)}`] : [],
          ...different.length > 0 ? [`Both changed, and differently: ${some(different)}`] : [],
        ],
        view.table([
          ...args.has("diff") ? [] : [[`aht second-opinion --show ${id} --diff`, "shows the changed lines"]],
          ...result.runs.filter(({ changes }) => changes.length > 0)
            .map(({ agent, label }) => [`aht second-opinion --take ${id} --from ${agent}`, `brings ${label}'s in`]),
          [`aht second-opinion --discard ${id}`, "deletes both copies"],
        ]),
      ),
  };
};

const take: Action = async (context, { args }, id) => {
  const from = args.one("from") ?? args.fail("--take needs --from: the agent whose work is to be taken.");
  const result = await takeOpinion(context, id, { from, diff: args.has("diff"), apply: args.has("apply") });
  return {
    data: result,
    exit: exitFor(result),
    text: (view) =>
      result.changes.length === 0
        ? view.paragraphs(
          `${from} has no change that ${view.path(result.project)} lacks.`,
          objectionLines(view, result),
        )
        : view.paragraphs(
          [`From ${from} into ${view.path(result.project)}:`, ...changeLines(view, result.changes)],
          objectionLines(view, result),
          outcomeLines(view, result, "take these"),
        ),
  };
};

const discard: Action = (context, _, typed) => {
  const { id } = discardOpinion(context, typed);
  return { data: { discarded: id }, text: () => [`The copies of second opinion ${id} are deleted.`] };
};

const list: Action = (context, { args: { operands: [typed] } }) => {
  const folder = typed === undefined ? undefined : typedFolder(typed, context);
  const opinions = readOpinions(context).filter(({ project }) => project === (folder ?? project))
    .map(({ id, at, project, task, runs }) => (
      { id, at: at / 1000, project, task, runs: runs.map(({ agent, state }) => ({ agent, state })) }
    ));
  return {
    data: { opinions },
    text: (view) =>
      opinions.length === 0
        ? ['There is no second opinion. aht second-opinion --task "…" asks for one.']
        : view.table(opinions.map(({ id, at, project, task, runs }) => [
          id,
          view.style("dim", ago(at * 1000, context.now())),
          view.path(project),
          runs.map(({ agent, state }) => `${agent} ${state}`).join(", "),
          excerpt(task, 50),
        ])),
  };
};
