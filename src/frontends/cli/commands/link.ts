import { messageOf } from "../../../base/errors.ts";
import { mustRun } from "../../../base/programs.ts";
import { selfCommand } from "../../../base/self.ts";
import { shellWord } from "../../../base/text.ts";
import { code } from "../../../commands/contract/blocks.ts";
import { type Call, type EffectReport, query, task } from "../../../commands/contract/work.ts";
import { readLink } from "../../../features/desktop/links.ts";
import { runInBackground } from "../../../projects/background.ts";
import { dialogProgram } from "../../../platform/dialogs.ts";
import { showNotice } from "../../../platform/notices.ts";
import { link } from "./specs.ts";
import { openWindowAt } from "./window_at.ts";

type Followed = { place: string } | { agreed: boolean };

const START_PAGE = "aht://";

export const explainLink = query(link, ({ context, input }) => {
  const data = readLink(context, input.link ?? START_PAGE);
  const { place, offer } = data;
  return {
    data,
    view: () =>
      offer
        ? `It asks "${offer.question.title}", and then runs: aht ${offer.command.map(shellWord).join(" ")}`
        : `It opens the window at ${place}`,
  };
});

export const detachLink = task(link, ({ context, input }) => {
  const text = input.link ?? START_PAGE;
  runInBackground(context, selfCommand(["link", "--", text]));
  return { data: { detached: true }, effects: { changes: [text] }, view: () => [] };
});

export const followLink = task(link, async (call) => {
  try {
    return await follow(call);
  } catch (error) {
    // After a click, nobody sees what is printed.
    const notice = { heading: "aht", text: messageOf(error) };
    if (!call.terminal?.hasReader) await showNotice(call.context, notice).catch(() => {});
    throw error;
  }
});

async function follow({ context, input, terminal }: Call<typeof link>): Promise<EffectReport<Followed>> {
  const { place, offer } = readLink(context, input.link ?? START_PAGE);
  if (!offer || !(terminal?.prompts || dialogProgram(context))) {
    await openWindowAt(context, place);
    return { data: { place }, effects: { changes: [place] }, view: () => [] };
  }
  const agreed = await context.ask(offer.question) === true;
  if (!agreed) return { data: { agreed }, effects: { changes: [] }, view: () => "Nothing was started." };
  const output = await mustRun(selfCommand(offer.command), { env: context.env, cwd: context.home }, "That failed");
  return { data: { agreed }, effects: { changes: [offer.command] }, view: () => code(output) };
}
