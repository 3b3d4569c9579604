import type { Account } from "./contract/autostart.ts";
import type { DesktopEntries } from "./contract/desktop_entries.ts";
import { entries as linux } from "./linux/desktop_entries.ts";
import { entries as macos } from "./macos/desktop_entries.ts";
import { entries as windows } from "./windows/desktop_entries.ts";

export type * from "./contract/desktop_entries.ts";

export function desktopEntries({ platform }: Pick<Account, "platform">): DesktopEntries {
  return { linux, macos, windows }[platform.name];
}
