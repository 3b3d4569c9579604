import { messageOf } from "../../base/errors.ts";
import { mustRun } from "../../base/programs.ts";
import { selfCommand } from "../../base/self.ts";
import { shellWord } from "../../base/text.ts";
import { readLink } from "../../features/desktop/links.ts";
import { runInBackground } from "../../features/setup/background.ts";
import { dialogProgram } from "../../platform/dialogs.ts";
import { showNotice } from "../../platform/notices.ts";
import type { Context } from "../../projects/context.ts";
import type { Handler, Invocation, Output } from "../../frontends/cli/command.ts";
import { openWindowAt } from "./window_at.ts";

export const link: Handler = async (invocation) => {
  const { args, terminal } = invocation, context = await invocation.context(), [text = "aht://"] = args.operands;
  if (args.has("print")) {
    const data = readLink(context, text), { place, offer } = data;
    const line = offer
      ? `It asks "${offer.question.title}", and then runs: aht ${offer.command.map(shellWord).join(" ")}`
      : `It opens the window at ${place}`;
    return { data, text: () => [line] };
  }
  if (args.has("detach")) {
    runInBackground(context, selfCommand(["link", "--", text]));
    return { data: { detached: true }, text: () => [] };
  }
  try {
    return await follow(invocation, context, text);
  } catch (error) {
    // After a click, nobody sees what is printed.
    if (!terminal.isTerminal) await showNotice(context, { heading: "aht", text: messageOf(error) }).catch(() => {});
    throw error;
  }
};

async function follow(invocation: Invocation, context: Context, text: string): Promise<Output> {
  const { place, offer } = readLink(context, text), { env, home } = context;
  if (!offer || !(invocation.terminal.isInteractive || dialogProgram(context))) {
    return await openWindowAt(invocation, place);
  }
  const agreed = await context.ask(offer.question) === true;
  const said = agreed ? await mustRun(selfCommand(offer.command), { env, cwd: home }) : "Nothing was started.";
  return { data: { agreed }, text: () => said.trimEnd().split("\n") };
}
