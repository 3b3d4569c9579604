import { attempt, Exit, Failure } from "../../../base/errors.ts";
import { type EffectReport, task } from "../../../commands/contract/work.ts";
import { runWatcher, successor } from "../../../daemon/watcher.ts";
import { startWatcher } from "../../../features/setup/login.ts";
import { isWatching, tellWatcher } from "../../../features/setup/watcher_control.ts";
import { watch } from "./specs.ts";

export const watchHere = task(watch, async ({ context, input, terminal }) => {
  // Windows would not let the folder that it was started in be moved.
  Deno.chdir(context.home);
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    attempt(() => Deno.addSignalListener(signal, () => stop.abort()));
  }
  if (terminal?.hasReader) terminal.say("Watching. Ctrl-C stops it, and aht logs --watcher shows what it does.");
  const ending = await runWatcher(context, stop.signal);
  if (ending === "stopped") return report("The watcher has stopped.", { running: false });
  if (input.supervised) {
    const sentence = "aht has been upgraded, so the watcher is to be restarted.";
    return { ...report(sentence, { running: false }), exit: Exit.failed };
  }
  if (!await startWatcher(context, successor(context, "watch"))) {
    throw new Failure("aht has been upgraded, and the new watcher did not start. Run aht watch to see why.");
  }
  return report("aht has been upgraded. The new watcher runs in the background.", { running: true });
});

export const detachWatcher = task(watch, async ({ context }) => {
  const changed = !isWatching(context);
  if (!await startWatcher(context)) throw new Failure("The watcher did not start. Run aht watch to see why.");
  return report("The watcher is running. aht watch --stop ends it.", { running: true, changed });
});

export const stopWatcher = task(watch, async ({ context }) => {
  const changed = await tellWatcher(context, "stop");
  return report(changed ? "The watcher has stopped." : "No watcher was running.", { running: false, changed });
});

function report(
  sentence: string,
  { running, changed = true }: { running: boolean; changed?: boolean },
): EffectReport<{ running: boolean }> {
  return { data: { running }, effects: { changes: changed ? [{ running }] : [] }, view: () => sentence };
}
