import { attempt } from "../base/errors.ts";
import { startDetached } from "./detached.ts";
import type { Environment } from "../base/typed_path.ts";
import { browsers as linux } from "./linux/browser.ts";
import { browsers as macos } from "./macos/browser.ts";
import type { Platform } from "./platform.ts";
import { browsers as windows } from "./windows/browser.ts";

export type * from "./contract/browser.ts";

type Machine = { platform: Pick<Platform, "name">; env: Environment };

const SYSTEMS = { linux, macos, windows };

/** Opens an address as an app window of Chrome or Edge, else in the default browser. False if there is neither. */
export function openAsApp(machine: Machine, url: string): boolean {
  const { app } = SYSTEMS[machine.platform.name](machine.env);
  return start(app && [app, `--app=${url}`, "--window-size=1280,820"], machine) || openInBrowser(machine, url);
}

export function openInBrowser(machine: Machine, url: string): boolean {
  const { usual } = SYSTEMS[machine.platform.name](machine.env);
  return start(usual && [...usual, url], machine);
}

function start(command: string[] | "" | undefined, { env }: Machine): boolean {
  return Boolean(command && attempt(() => (startDetached(command, { env }), true)));
}
