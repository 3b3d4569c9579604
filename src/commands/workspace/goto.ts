import { goTo } from "../../features/workspace/goto.ts";
import { lineOf } from "../../features/terminals/launch.ts";
import type { Handler } from "../../frontends/cli/command.ts";

export const goto: Handler = async ({ args, terminal, context: makeContext }) => {
  const context = await makeContext(), data = await goTo(context, args.operands[0]), { attach, title, folder } = data;
  if (attach && terminal.isInteractive && !terminal.env.TMUX && !args.has("json")) {
    const { runAgent } = await import("../../frontends/cli/foreground.ts");
    return { data, text: () => [], exit: await runAgent(attach, context.home, terminal.env) };
  }
  return {
    data,
    text: (view) => [
      `Selected ${title ? `${title}, in ` : "the pane in "}${view.path(folder)}.`,
      ...attach ? [`To see it: ${lineOf(context, { command: attach })}`] : [],
    ],
  };
};
