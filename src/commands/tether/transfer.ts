import { BadInput } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import { expandPath, typedFolder } from "../../base/typed_path.ts";
import { copyProject, moveProject } from "../../features/tether/transfer.ts";
import type { Handler, Invocation, Output } from "../../frontends/cli/command.ts";
import { exitOf, followedLines, nextStep } from "./report.ts";

export const mv: Handler = (invocation) => transfer(invocation, moveProject);
export const cp: Handler = (invocation) => transfer(invocation, copyProject);

async function transfer(invocation: Invocation, act: typeof moveProject): Promise<Output> {
  const { args } = invocation, context = await invocation.context(), [old, typed] = args.operands;
  const from = typedFolder(old, context), to = expandPath(typed, context);
  if (act === moveProject && lstat(expandPath(old, context))?.isSymlink) {
    throw new BadInput(`${old} is a link to ${from}. Name that folder to move it; moving a link orphans no history.`);
  }
  const result = await act(context, { from, to, apply: !args.has("dry-run"), steps: args.has("steps") });
  return {
    data: result,
    exit: exitOf(result),
    text: (view) =>
      view.paragraphs(
        followedLines(view, result),
        result.applied ? nextStep(result) : "Nothing changed. Run again without --dry-run to do it.",
      ),
  };
}
