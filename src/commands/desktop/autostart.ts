import { isTrayRunning } from "../../features/desktop/tray_control.ts";
import { setTrayLogin, trayLoginOf } from "../../features/setup/desktop.ts";
import type { Handler } from "../../frontends/cli/command.ts";

export const autostart: Handler = async (invocation) => {
  const context = await invocation.context(), [state] = invocation.args.operands;
  if (state) await setTrayLogin(context, state === "on");
  const { place, isInstalled } = trayLoginOf(context), enabled = isInstalled(), running = isTrayRunning(context);
  return {
    data: { enabled, running, place },
    text: (view) =>
      enabled
        ? [`The tray starts at login (${view.path(place)}).${running ? "" : " aht tray --detach starts it now."}`]
        : ["The tray does not start at login. aht autostart on changes that."],
  };
};
