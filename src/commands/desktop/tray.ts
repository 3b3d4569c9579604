import { attempt, Failure } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { retry } from "../../base/locks.ts";
import { selfCommand } from "../../base/self.ts";
import { isTrayRunning, stopTray, trayFiles } from "../../features/desktop/tray_control.ts";
import { runInBackground } from "../../features/setup/background.ts";
import type { Handler, Output } from "../../frontends/cli/command.ts";
import { contextFor } from "../../frontends/cli/context.ts";
import { viewFor } from "../../frontends/cli/view.ts";

const START_WAIT_MS = 15_000;

const said = (running: boolean, line: string): Output => ({ data: { running }, text: () => [line] });

export const tray: Handler = async ({ args, terminal }) => {
  // A click is answered on the desktop, also when the tray was started in a terminal.
  const context = contextFor({ ...terminal, isInteractive: false });
  if (args.has("stop")) return said(false, await stopTray(context) ? "The tray has stopped." : "No tray was running.");
  if (args.has("detach")) {
    if (!isTrayRunning(context)) runInBackground(context, selfCommand(["tray"]));
    if (await retry(START_WAIT_MS, () => isTrayRunning(context) ? stat(trayFiles(context).ready) : undefined)) {
      return said(true, "The tray is running. aht autostart on starts it at every login.");
    }
    throw new Failure("The tray did not start. Run aht tray to see why.");
  }
  // Windows would not let the folder that it was started in be moved.
  Deno.chdir(context.home);
  const stop = new AbortController(), end = () => stop.abort();
  for (const signal of ["SIGINT", "SIGTERM"] as const) attempt(() => Deno.addSignalListener(signal, end));
  if (terminal.isTerminal) terminal.err("Ctrl-C stops the tray. aht tray --detach runs it in the background.\n");
  const { runTray } = await import("../../frontends/tray/tray.ts");
  await runTray(context, stop.signal, (text) => terminal.err(viewFor(terminal, context.home).render([text])));
  return said(false, "The tray has stopped.");
};
