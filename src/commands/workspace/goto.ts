import { goTo } from "../../features/workspace/goto.ts";
import { paragraph, pathText, t } from "../contract/blocks.ts";
import { task } from "../contract/work.ts";
import { goto } from "./specs.ts";
import { unseenPanes } from "./unseen.ts";

export const goToPane = task(goto, async ({ context, input, env, terminal }) => {
  const data = await goTo(context, input.target);
  const { attach, title, folder, pane } = data;
  if (attach && terminal?.prompts && !terminal.wantsJson && !env.TMUX) {
    const exit = await terminal.runProgram(attach, context.home);
    return { data, exit, effects: exit === 0 ? { changes: [pane] } : notAttached(pane), view: () => [] };
  }
  const { leftToYou, line } = unseenPanes(context, attach, "it");
  return {
    data,
    effects: { changes: [pane], leftToYou },
    view: () => [paragraph(t`Selected ${title ? `${title}, in` : "the pane in"} ${pathText(folder)}.`), line],
  };
});

function notAttached(pane: string) {
  return { changes: [pane], failures: ["The pane is selected, but tmux ended with an error."] };
}
