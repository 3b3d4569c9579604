import { attempt } from "../../base/errors.ts";
import { openAsApp } from "../../platform/browser.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { serve } from "./serve.ts";

export const openWindow: Handler = async (invocation) => {
  const { args, terminal } = invocation, context = await invocation.context(), server = await serve(invocation);
  const first = args.has("corner") ? "corner" : "main";
  if (!args.has("no-open") && openAsApp(context, server.invite(first))) {
    // A broken settings file is the window's to report.
    if (first === "main" && attempt(() => context.settings.session_corner)) openAsApp(context, server.invite("corner"));
    terminal.err("The window is open. If you do not see it, use the address below. It works once.\n");
  } else if (!args.has("no-open")) {
    terminal.err("No desktop with a browser was found. Open the address below. It works once.\n");
  }
  const url = server.invite(first);
  terminal.out(`${args.has("json") ? JSON.stringify({ url }) : url}\n`);
  await server.finished;
  return { data: { stopped: true }, text: () => [] };
};
