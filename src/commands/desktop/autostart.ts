import { isTrayRunning } from "../../features/desktop/tray_control.ts";
import { setTrayLogin, trayLoginOf } from "../../features/setup/desktop.ts";
import type { Context } from "../../projects/context.ts";
import { type Drawing, nextStep, paragraph, pathText, t } from "../contract/blocks.ts";
import { query, rehearsedChange } from "../contract/work.ts";
import { autostart } from "./specs.ts";

interface TrayLogin {
  enabled: boolean;
  running: boolean;
  /** The file or registry key that starts it. */
  place: string;
}

export const showAutostart = query(autostart, ({ context }) => {
  const data = readTrayLogin(context);
  return { data, view: () => trayLoginView(data) };
});

export const changeAutostart = rehearsedChange(autostart, {
  verb: "change that",
  irreversible: "aht autostart on and aht autostart off undo each other.",
  async run({ context, input }, apply) {
    const wanted = input.state === "on";
    const before = readTrayLogin(context);
    if (apply) await setTrayLogin(context, wanted);
    const data = readTrayLogin(context);
    const isChange = before.enabled !== (apply ? data.enabled : wanted);
    const planned = t`The tray would ${wanted ? "start" : "no longer start"} at login (${pathText(data.place)}).`;
    return {
      data,
      title: `Turned the tray's start at login ${input.state}`,
      effects: { changes: isChange ? [{ place: data.place, enabled: wanted }] : [] },
      view: () => isChange && !apply ? paragraph(planned) : trayLoginView(data),
    };
  },
});

function readTrayLogin(context: Context): TrayLogin {
  const { place, isInstalled } = trayLoginOf(context);
  return { enabled: isInstalled(), running: isTrayRunning(context), place };
}

function trayLoginView({ enabled, running, place }: TrayLogin): Drawing {
  if (!enabled) return ["The tray does not start at login.", nextStep("Start it at login", autostart, { state: "on" })];
  return paragraph(t`The tray starts at login (${pathText(place)}).${!running && " aht tray --detach starts it now."}`);
}
