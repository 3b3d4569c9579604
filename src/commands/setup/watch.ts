import { attempt, Exit, Failure } from "../../base/errors.ts";
import { runWatcher, successor } from "../../daemon/watcher.ts";
import { startWatcher } from "../../features/setup/login.ts";
import { tellWatcher } from "../../features/setup/watcher_control.ts";
import type { Handler, Output } from "../../frontends/cli/command.ts";

const said = (running: boolean, line: string, exit?: number): Output => ({
  data: { running },
  text: () => [line],
  exit,
});

export const watch: Handler = async (invocation) => {
  const { args, terminal } = invocation;
  const context = await invocation.context();
  if (args.has("stop")) {
    return said(false, await tellWatcher(context, "stop") ? "The watcher has stopped." : "No watcher was running.");
  }
  if (args.has("detach")) {
    if (await startWatcher(context)) return said(true, "The watcher is running. aht watch --stop ends it.");
    throw new Failure("The watcher did not start. Run aht watch to see why.");
  }
  // Windows would not let the folder that it was started in be moved.
  Deno.chdir(context.home);
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    attempt(() => Deno.addSignalListener(signal, () => stop.abort()));
  }
  if (terminal.isTerminal) terminal.err("Watching. Ctrl-C stops it, and aht logs --watcher shows what it does.\n");
  if (await runWatcher(context, stop.signal) === "stopped") return said(false, "The watcher has stopped.");
  if (args.has("supervised")) {
    return said(false, "aht has been upgraded, so the watcher is to be restarted.", Exit.failed);
  }
  return said(
    await startWatcher(context, successor(context, "watch")),
    "aht has been upgraded. The new watcher runs in the background.",
  );
};
