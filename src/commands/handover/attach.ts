import { Failure } from "../../base/errors.ts";
import { shellWord } from "../../base/text.ts";
import { attachment } from "../../features/handover/session/attach.ts";
import type { Handler } from "../../frontends/cli/command.ts";
import { runAgent } from "../../frontends/cli/foreground.ts";
import { folderOf } from "./common.ts";

/** Seconds that mosh gets to show that UDP passes. */
const TRIAL = 12;

export const attach: Handler = async (invocation) => {
  const { args, terminal } = invocation, context = await invocation.context(), { env, home } = context;
  const runs = terminal.isInteractive && !["print", "json", "window"].some((flag) => args.has(flag));
  const succeeds = async (command: string[]) => {
    terminal.err("Trying whether mosh gets through. This is done once.\n");
    // mosh waits for ever on a blocked path. It is written in Perl, whose alarm outlasts exec.
    return await runAgent(["perl", "-e", `alarm ${TRIAL}; exec @ARGV`, ...command], home, env).catch(() => 1) === 0;
  };
  const data = await attachment(context, folderOf(invocation, context), runs ? succeeds : undefined);
  if (runs) return { data, text: () => [], exit: await runAgent(data.command, home, env) };
  if (!args.has("window") || args.has("print")) return { data, text: () => [data.command.map(shellWord).join(" ")] };
  const { openInTerminal } = await import("../../features/terminals/open.ts");
  const { opened, problem } = await openInTerminal(context, {
    command: data.command,
    folder: home,
    title: data.remote,
  });
  if (!opened) {
    throw new Failure(`${problem ?? "There is no terminal to open a window in."} Run aht attach without --window.`);
  }
  return { data, text: () => [`Opened ${data.remote} in a new window.`] };
};
