import type { Environment } from "../base/typed_path.ts";
import type { WindowContent } from "./contract/terminal_windows.ts";
import { terminalWindows as linux } from "./linux/terminal_windows.ts";
import { terminalWindows as macos } from "./macos/terminal_windows.ts";
import type { Platform } from "./platform.ts";
import { terminalWindows as windows } from "./windows/terminal_windows.ts";

export type * from "./contract/terminal_windows.ts";

type Desktop = { platform: Pick<Platform, "name">; env: Environment };

const SYSTEMS = { linux, macos, windows };

export function installedTerminalApps({ platform, env }: Desktop): string[] {
  return SYSTEMS[platform.name].installed(env);
}

export function canOpenTerminalApp({ platform, env }: Desktop, app: string): boolean {
  return SYSTEMS[platform.name].has(app, env);
}

export async function openWindow({ platform, env }: Desktop, app: string, content: WindowContent): Promise<void> {
  await SYSTEMS[platform.name].open(app, content, env);
}
