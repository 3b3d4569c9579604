import type { Account } from "./contract/autostart.ts";
import type { Surface } from "./contract/folder_icons.ts";
import { surfaces as linux } from "./linux/folder_icons.ts";
import { surfaces as macos } from "./macos/folder_icons.ts";
import { surfaces as windows } from "./windows/folder_icons.ts";

export type * from "./contract/folder_icons.ts";

/** The ways that can be used from here. */
export function surfacesOf(account: Account): Surface[] {
  return { linux, macos, windows }[account.platform.name](account);
}
