import { basename } from "node:path";
import { stat } from "../../base/files.ts";
import { expandPath, typedFolder } from "../../base/typed_path.ts";
import { lineOf } from "../../features/terminals/launch.ts";
import { openInTerminal } from "../../features/terminals/open.ts";
import { prepareStart } from "../../features/workspace/start.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { runAgent } from "../../frontends/cli/foreground.ts";
import { type View, viewFor } from "../../frontends/cli/view.ts";

export const start: Handler = async ({ args, terminal, context: makeContext }) => {
  const agent = args.one("agent") ?? args.fail("--agent is missing.");
  if (args.has("base") && !args.has("worktree")) args.fail("--base goes with --worktree.");
  const context = await makeContext();
  const isPath = (word: string) => /^[.~/\\]|:/.test(word) || stat(expandPath(word, context))?.isDirectory;
  const named = args.one("worktree"), isOperand = args.has("worktree") && named === undefined;
  const word = isOperand ? args.operands.findLast((word) => !isPath(word)) ?? args.operands[1] : undefined;
  const [path = ".", extra] = args.operands.toSpliced(args.operands.lastIndexOf(word!), word === undefined ? 0 : 1);
  if (extra !== undefined) args.fail(`${extra} is one word too many. Name a branch once, with --worktree.`);
  const prepared = await prepareStart(context, {
    folder: typedFolder(path, context),
    agent,
    task: args.one("task"),
    issue: args.count("issue"),
    worktree: args.has("worktree") ? { branch: named ?? word, base: args.one("base") } : undefined,
  });
  const { folder, command, worktree, paste, task } = prepared, line = lineOf(context, prepared);
  const remarks = (view: View) => [
    ...worktree
      ? [
        `${worktree.created ? "New worktree" : "Worktree"} ${view.path(worktree.path)}, on ${worktree.branch}${
          worktree.base ? ` from ${worktree.base}` : ""
        }.`,
      ]
      : [],
    ...paste ? [`${command[0]} takes no task at its start. Paste it:`, ...task!.split("\n")] : [],
  ];
  const view = viewFor(terminal, context.home), data = { ...prepared, line, opened: false };
  const printsOnly = args.has("print") || (args.has("json") && !args.has("window"));
  if (!args.has("json")) terminal.err(view.render(remarks(view)));
  if (printsOnly) {
    return { data, text: () => [], raw: terminal.isTerminal ? view.render(line.split("\n")) : `${line}\n` };
  }
  if (terminal.isInteractive && !args.has("window")) {
    return { data, text: () => [], exit: await runAgent(command, folder, terminal.env) };
  }
  const result = await openInTerminal(context, { folder, command, title: worktree?.branch ?? basename(folder) });
  return {
    data: { ...data, ...result },
    text: () =>
      result.opened
        ? [`Started ${command[0]} in ${result.terminal}.`]
        : [`${result.problem ?? "No terminal can be opened here."} Run:`, ...line.split("\n")],
  };
};
