import type { Tray, TrayEvents, TrayHost, TrayView } from "./contract/tray.ts";

export * from "./contract/tray.ts";

/** Puts an icon with a menu in the system's tray. Throws Failure where there is no desktop. */
export async function openTray(host: TrayHost, first: TrayView, events: TrayEvents): Promise<Tray> {
  const system = await {
    linux: () => import("./linux/tray.ts"),
    macos: () => import("./macos/tray.ts"),
    windows: () => import("./windows/tray.ts"),
  }[host.platform.name]();
  return await system.openTray(host, first, events);
}
