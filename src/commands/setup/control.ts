import { isPaused, setPaused, tellWatcher } from "../../features/setup/watcher_control.ts";
import type { Handler } from "../../frontends/cli/command.ts";

const NOT_RUNNING = "No watcher is running. aht install starts it, now and at every login.";

export const pause: Handler = async ({ context }) => ({
  data: { paused: true, running: await setPaused(await context(), true) },
  text: () => ["The watcher is paused until aht resume. Hooks still relink a moved folder when an agent starts in it."],
});

export const resume: Handler = async ({ context }) => {
  const running = await setPaused(await context(), false);
  return {
    data: { paused: false, running },
    text: () => [running ? "The watcher goes on, and catches up with what it has missed." : NOT_RUNNING],
  };
};

export const reload: Handler = async (invocation) => {
  const context = await invocation.context();
  // Reading them here puts a mistake in the settings before the user's eyes, not just in the log.
  void context.settings;
  const running = await tellWatcher(context, "reload"), paused = isPaused(context);
  const done = paused ? "The watcher is paused. aht resume has it go on." : "The watcher has reloaded.";
  return { data: { paused, running }, text: () => [running ? done : NOT_RUNNING] };
};
